from foundation.imports.command import CatalogCommand
from listings.imports import SALES


class Command(CatalogCommand):
    help = "Add or update past sales from a table or JSON Lines."
    target = SALES
