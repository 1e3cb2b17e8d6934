from listings.admin import enquiries, homes
from listings.valuation import admin as estimates

__all__ = ["enquiries", "estimates", "homes"]
