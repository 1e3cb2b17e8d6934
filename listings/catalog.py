"""Listings, as the recommender is to see them."""

from collections.abc import Mapping
from typing import Any

from listings import walks
from listings.models import Listing
from listings.search import ListingFilter
from recommender.catalogs import Catalog, seconds
from recommender.learning.schema import KEY_FACT, Item

FACTS = (
    *("offer", "property_type", "neighbourhood", "city", "postcode", "energy_class", "amenities"),
    *("area", "lot_area", "bedrooms", "bathrooms", "floors", "year_built"),
)
# Attributes that tell two flats of one building apart.
DOOR_ATTRIBUTES = ("floor", "storey", "unit", "door", "apartment", "flat")


class ListingCatalog(Catalog):
    name = "listings"
    model = Listing
    filterset = ListingFilter
    item_columns = (
        *FACTS,
        *("price", "currency", "title", "description", "address", "photos", "listed_at"),
        *("latitude", "longitude", "public_latitude", "public_longitude"),
    )
    detail_view = "listings:detail"
    card_columns = {"price": "price::float8"} | {
        name: name
        for name in ("title", "offer", "currency", "property_type", "area", "bedrooms", "neighbourhood", "city")
    }

    def depends_on(self, filters: Mapping[str, Any]) -> tuple[int, ...]:
        return walks.state("places") if filters.get("nearby") else ()

    def describe(self, item: Item, record: dict[str, Any]) -> None:
        item.facts |= {name: record[name] for name in FACTS}
        # A rent and a sale price are not on one scale, and neither are two currencies.
        item.facts[f"{KEY_FACT}price ({record['offer']} {record['currency']})"] = record["price"] and float(
            record["price"]
        )
        item.text = f"{record['title']} {record['description']}"
        # Distances to the exact position would give a hidden address away.
        item.latitude, item.longitude = record["public_latitude"], record["public_longitude"]
        item.listed_at = seconds(record["listed_at"])
        region = "" if item.latitude is None or item.longitude is None else f"{item.latitude:.0f} {item.longitude:.0f}"
        item.market = record["offer"], record["city"] or region
        item.twin = twin(record)


def twin(record: dict[str, Any]) -> str:
    """Equal for two listings of one property, and empty when the evidence would be too thin to hide one."""
    address = "".join(filter(str.isalnum, record["address"].casefold()))
    if any(map(str.isdigit, address)):
        spot = f"{address} {record['postcode'] or record['city'].casefold()}"
    elif record["latitude"] is not None and record["longitude"] is not None:
        spot = f"{record['latitude']:.5f} {record['longitude']:.5f}"
    else:
        return ""
    if not record["area"] or not record["price"]:
        return ""
    doors = [str(value) for name, value in sorted(record["attributes"].items()) if name.casefold() in DOOR_ATTRIBUTES]
    return f"{record['offer']} {spot} {doors} {record['area']:.0f} {record['bedrooms']} {record['price']}"
