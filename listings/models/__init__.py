from listings.models.enquiries import Enquiry
from listings.models.homes import Home, Listing, Offer, PriceChange, Sale
from listings.models.searches import SavedSearch
from listings.models.valuation import ListingEstimate, PriceModel, PriceSettings

__all__ = [
    "Enquiry",
    "Home",
    "Listing",
    "ListingEstimate",
    "Offer",
    "PriceChange",
    "PriceModel",
    "PriceSettings",
    "Sale",
    "SavedSearch",
]
