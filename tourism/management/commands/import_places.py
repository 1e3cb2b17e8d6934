from foundation.imports.command import CatalogCommand
from tourism.imports import PLACES


class Command(CatalogCommand):
    help = "Add or update places from a table, JSON Lines, GeoJSON, OpenStreetMap or DATAtourisme."
    target = PLACES
