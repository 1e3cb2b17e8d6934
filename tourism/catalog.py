"""Places, as the recommender is to see them."""

from typing import Any

from recommender.catalogs import Catalog
from recommender.learning.schema import Item
from tourism.models import Place
from tourism.search import PlaceFilter


class PlaceCatalog(Catalog):
    name = "places"
    model = Place
    filterset = PlaceFilter
    item_columns = ("name", "categories", "description", "latitude", "longitude")
    detail_view = "tourism:detail"
    card_columns = {name: name for name in ("name", "categories", "address", "latitude", "longitude")}

    def describe(self, item: Item, record: dict[str, Any]) -> None:
        item.facts["category"] = "|".join(record["categories"])
        item.text = f"{record['name']} {record['description']}"
        item.latitude, item.longitude = record["latitude"], record["longitude"]
        item.twin = f"{record['name'].casefold()} {record['latitude']:.4f} {record['longitude']:.4f}"
