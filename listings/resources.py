"""Listings and past sales, as partners see them."""

from typing import Any

from django.db.models import Case, F, FloatField, Func, Q, QuerySet, When
from django_filters import DateFilter

from foundation.api.resources import Resource, Row
from foundation.search import CatalogFilter
from listings.imports.targets import LISTINGS, SALES
from listings.models import PriceSettings, Sale
from listings.search import ListingFilter
from listings.valuation import comparables

HOME = {"offer": "sale", "price": 415_000, "currency": "EUR", "property_type": "flat", "area": 48, "bedrooms": 1}
HOME |= {"city": "Paris", "latitude": 48.8721, "longitude": 2.3652}
# What anyone may know of any sale: the same as of a comparable.
SALE_FACTS = {*comparables.FACTS, "offer", "price", "currency", "sold_at", "mine", "distance_km"}


class Listings(Resource):
    target, filterset, noun = LISTINGS, ListingFilter, "listing"
    detail_view = "listings:detail"
    also_read = ("public_latitude", "public_longitude")
    example = {"id": "A-17", "title": "Bright flat by the canal", **HOME, "attributes": {"floor": 4}}

    def conceal(self, record: Row, row: Row) -> None:
        record.update(agent_email=None, latitude=row["public_latitude"], longitude=row["public_longitude"])
        if row["hide_address"]:
            record["address"] = None


class SaleFilter(CatalogFilter):
    """Only by `SALE_FACTS` and the position shown, since a filter tells whatever it can test."""

    latitude, longitude = "shown_latitude", "shown_longitude"
    sorts = {"newest": ("Newest", ["-sold_at", "-id"])} | {
        name: ListingFilter.sorts[name] for name in ("price", "-price", "-area", "distance")
    }
    any_of = ListingFilter.any_of

    q = None  # type: ignore[assignment]
    min_sold_at = DateFilter("sold_at", "gte", label="Sold on or after", input_formats=["%Y-%m-%d"])
    max_sold_at = DateFilter("sold_at", "lte", label="Sold on or before", input_formats=["%Y-%m-%d"])

    class Meta:
        model = Sale
        fields: list[str] = []

    @classmethod
    def get_filters(cls) -> dict[str, Any]:
        facts = {name: kind for name, kind in ListingFilter.base_filters.items() if kind.field_name in SALE_FACTS}
        return facts | super().get_filters()


class Sales(Resource):
    target, filterset, noun, removal = SALES, SaleFilter, "sale", "Delete"
    also_read = ("open", "shown_latitude", "shown_longitude")
    example = {"id": "S-2041", "sold_at": "2024-05-17", **HOME}

    def records(self, partner: int) -> QuerySet:
        prefix = comparables.source_name("sales", "")
        public = [
            name.removeprefix(prefix) for name in PriceSettings.current().public_sources if name.startswith(prefix)
        ]
        is_open = Q(partner=partner) | Q(source__in=public)

        def shown(name: str) -> Case:
            cell = Func(F(name) * comparables.CELLS_PER_DEGREE, function="round", output_field=FloatField())
            return Case(When(is_open, then=name), default=cell / float(comparables.CELLS_PER_DEGREE))

        return Sale.objects.annotate(
            open=Case(When(is_open, then=True), default=False),
            shown_latitude=shown("latitude"),
            shown_longitude=shown("longitude"),
        )

    def listed(self, partner: int) -> QuerySet:
        return self.records(partner)

    def known_by_id(self, partner: int) -> QuerySet:
        """A sale's id is often its parcel's number, so it is as private as its address."""
        return self.records(partner).filter(open=True)

    def remove(self, records: QuerySet) -> None:
        records.delete()

    def conceal(self, record: Row, row: Row) -> None:
        if not row["open"]:
            for name in record.keys() - SALE_FACTS:
                record[name] = type(record[name])() if isinstance(record[name], list | dict) else None
        record.update(agent_email=None, latitude=row["shown_latitude"], longitude=row["shown_longitude"])
