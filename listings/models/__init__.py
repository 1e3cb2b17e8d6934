from listings.models.homes import Home, Listing, Offer, Sale

__all__ = ["Home", "Listing", "Offer", "Sale"]
