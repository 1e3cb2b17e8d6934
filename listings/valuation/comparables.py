"""The prices nearest to a home's vector in pgvector, and what may be shown of them outside the admin."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import QuerySet

from foundation.geography import km_between, to_points
from listings.models import Listing, PriceSettings, Sale
from listings.valuation.live import LiveMarket
from listings.valuation.markets import Basis, priced
from listings.valuation.model.answers import FEWEST_COMPARABLES
from listings.valuation.model.records import Array, Home

SHOWN = 6
CANDIDATES = (16, 256)
CELLS_PER_DEGREE = 500  # about 220 m from south to north
FACTS = ("property_type", "area", "bedrooms", "bathrooms", "year_built", "neighbourhood", "city")
FIELDS = ("id", "key", "source", "price", "day", "address", "latitude", "longitude", *FACTS)
HIDING = ("hide_address", "public_latitude", "public_longitude")


@dataclass(frozen=True)
class Comparable:
    id: str | None
    price: float
    date: date
    address: str | None
    latitude: float | None
    longitude: float | None
    distance_km: float | None
    property_type: str
    area: float | None
    bedrooms: int | None
    bathrooms: float | None
    year_built: int | None
    neighbourhood: str
    city: str


def source_name(basis: Basis, source: str) -> str:
    """As `PriceSettings.public_sources` holds it."""
    return f"{basis}:{source}"


def source_names() -> list[str]:
    tables: dict[Basis, QuerySet[Any]] = {"sales": Sale.objects.all(), "listings": Listing.objects.all()}
    return [
        source_name(basis, source)
        for basis, rows in tables.items()
        for source in rows.order_by("source").values_list("source", flat=True).distinct()
    ]


def nearest(live: LiveMarket, vector: Array, home: Home, key: str | None) -> list[dict[str, Any]]:
    """Rows as they are now: one that was deleted, withdrawn or moved to another market since training is left out."""
    market = live.market
    asking = market.basis == "listings"
    rows = priced(market.basis).filter(offer=market.offer, currency__in=[market.currency, ""])

    def is_itself(row: dict[str, Any]) -> bool:
        twin = row["latitude"] is not None and all(
            row[name] == home[name] for name in ("latitude", "longitude", "area")
        )
        return row["key"] == key or (asking and twin)

    for count in CANDIDATES:
        ids = live.model.valuer.keys[live.vectors.nearest(vector, count)].tolist()
        by_id = {row["id"]: row for row in rows.filter(id__in=ids).values(*FIELDS, *(HIDING if asking else ()))}
        found = [by_id[each] for each in ids if each in by_id and not is_itself(by_id[each])]
        if len(found) >= FEWEST_COMPARABLES:
            break
    return found[:SHOWN]


def shown(row: dict[str, Any], basis: Basis, origin: tuple[Any, Any], *, exact: bool) -> Comparable:
    """The distance is to the position shown, since exact distances from three points would give the true one away."""
    position = row["latitude"], row["longitude"]
    if not exact and row.get("hide_address"):
        position = row["public_latitude"], row["public_longitude"]
    elif not (exact := exact or source_name(basis, row["source"]) in PriceSettings.current().public_sources):
        position = rounded(position[0]), rounded(position[1])
    distance = None
    if None not in (*origin, *position):
        km = float(km_between(to_points(*origin), to_points(*position)))
        distance = round(km, 2) if exact else max(round(km, 1), 0.1)
    return Comparable(
        row["key"] if exact else None,
        float(row["price"]),
        row["day"],
        (row["address"] or None) if exact else None,
        *position,
        distance,
        **{name: row[name] for name in FACTS},
    )


def rounded(degrees: float | None) -> float | None:
    return None if degrees is None else round(degrees * CELLS_PER_DEGREE) / CELLS_PER_DEGREE
