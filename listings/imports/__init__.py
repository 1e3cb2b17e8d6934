from listings.imports.targets import LISTINGS, SALES

__all__ = ["LISTINGS", "SALES"]
