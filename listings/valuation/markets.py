"""Sorts the site's prices into markets, which are never mixed, and reads them for training."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal

from django.db.models import Count, F, Max, QuerySet, Value
from django.db.models.functions import Coalesce, NullIf, TruncDate
from django.utils import timezone

from foundation.models import Attribute
from foundation.site import identity
from listings.models import Listing, Sale
from listings.valuation.model.answers import FEWEST_RECORDS
from listings.valuation.model.records import Home, Records

SUBJECT = "prices"
COLUMNS = (
    *("latitude", "longitude", "postcode", "neighbourhood", "city", "property_type"),
    *("area", "lot_area", "bedrooms", "bathrooms", "floors", "year_built", "energy_class", "amenities"),
)
MOST_RECORDS = 150_000
SALES_THAT_SUFFICE = 500
OUTDATED = timedelta(days=3 * 365)

Basis = Literal["sales", "listings"]


def home_of(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> Home:
    """A home as the model reads it. Nothing that is not a column or an attribute gets through, least of all a price."""
    extra = {name: value for name, value in attributes.items() if not name.startswith(":")}
    return extra | {name: columns.get(name) for name in COLUMNS}


def priced(basis: Basis) -> QuerySet[Any]:
    """The rows that count as evidence, each with its `day` and with its currency as `unit`."""
    rows: QuerySet[Any]
    if basis == "sales":
        rows = Sale.objects.annotate(day=F("sold_at"))
    else:
        listings = Listing.objects.exclude(status=Listing.Status.WITHDRAWN)
        rows = listings.annotate(day=TruncDate(Coalesce("listed_at", "created_at")))
    rows = rows.annotate(unit=Coalesce(NullIf("currency", Value("")), Value(identity().currency)))
    return rows.filter(price__gt=0, day__lte=timezone.localdate() + timedelta(days=31))


@dataclass(frozen=True)
class Market:
    offer: str
    currency: str
    basis: Basis
    """Whether it goes by prices paid or by asking prices."""

    @property
    def name(self) -> str:
        return f"{self.offer} {self.currency}".strip()

    def read(self) -> Records:
        unused = set(Attribute.objects.filter(catalog=self.basis, used_by_models=False).values_list("name", flat=True))
        rows = priced(self.basis).filter(offer=self.offer, unit=self.currency).order_by("-day", "-id")
        found = []
        for row in rows.values("id", "price", "day", "attributes", *COLUMNS)[:MOST_RECORDS]:
            attributes = {name: value for name, value in row["attributes"].items() if name not in unused}
            found.append((row["id"], home_of(row, attributes), float(row["price"]), row["day"]))
        return Records.of(found[::-1])

    def listed_ids(self) -> list[int]:
        """Its records that are a listing, or that share a listing's id."""
        rows = (
            Listing.objects if self.basis == "listings" else Sale.objects.filter(key__in=Listing.objects.values("key"))
        )
        return list(rows.values_list("id", flat=True))


def candidates() -> list[list[Market]]:
    """For each offer and currency with enough prices, the ways to model it, best first."""
    sizes: dict[tuple[str, str], dict[Basis, tuple[int, date]]] = defaultdict(dict)
    bases: tuple[Basis, ...] = ("sales", "listings")
    for basis in bases:
        for offer, unit, count, newest in priced(basis).values_list("offer", "unit").annotate(Count("id"), Max("day")):
            if count >= FEWEST_RECORDS:
                sizes[offer, unit][basis] = count, newest

    found = []
    for (offer, currency), size in sorted(sizes.items()):
        order = list(size)
        if len(size) == 2:
            (sales, last_sale), (listings, last_listing) = size.values()
            if sales < min(SALES_THAT_SUFFICE, listings / 2) or last_sale < last_listing - OUTDATED:
                order.reverse()
        found.append([Market(offer, currency, basis) for basis in order])
    return found
