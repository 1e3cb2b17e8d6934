from foundation.imports.command import CatalogCommand
from listings.imports import LISTINGS


class Command(CatalogCommand):
    help = "Add or update listings from a table, JSON Lines or a Kyero feed."
    target = LISTINGS
