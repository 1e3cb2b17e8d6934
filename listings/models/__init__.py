from listings.models.enquiries import Enquiry
from listings.models.homes import Home, Listing, Offer, PriceChange, Sale

__all__ = ["Enquiry", "Home", "Listing", "Offer", "PriceChange", "Sale"]
