"""A catalog as partners see it: which records, which of their values, and how a row of JSON is stored."""

from functools import cached_property
from typing import Any, ClassVar

from django.db.models import Q, QuerySet

from foundation.imports.batches import Result, upsert
from foundation.imports.targets import Target
from foundation.models import Partner
from foundation.published import published_attributes
from foundation.search import CatalogFilter
from foundation.site import absolute, page_address

Row = dict[str, Any]
READ_ONLY = ("url", "mine", "locked", "distance_km")


class Resource:
    target: ClassVar[Target]
    filterset: ClassVar[type[CatalogFilter]]
    noun: ClassVar[str]
    example: ClassVar[Row]  # of a row to store
    detail_view: ClassVar[str | None] = None  # the name of the URL that takes a key
    also_read: ClassVar[tuple[str, ...]] = ()  # what `conceal` needs besides the columns
    removal: ClassVar[str] = "Withdraw"

    def records(self, partner: int) -> QuerySet:
        return self.target.model._default_manager.all()

    def listed(self, partner: int) -> QuerySet:
        """What a search may find, whoever owns it."""
        return self.records(partner).live()  # type: ignore[attr-defined]

    def own(self, partner: int) -> QuerySet:
        return self.records(partner).filter(partner=partner)

    def known_by_id(self, partner: int) -> QuerySet:
        return self.listed(partner) | self.own(partner)

    def remove(self, records: QuerySet) -> None:
        records.filter(status="live").update(status="withdrawn")

    def conceal(self, record: Row, row: Row) -> None:
        """Take out of somebody else's record what only its owner may know."""

    def address_of(self, key: str) -> str | None:
        """Its page on the site."""
        return self.detail_view and page_address(self.detail_view, key)

    def rows(self, records: QuerySet) -> QuerySet:
        distance = ["km"] if "km" in records.query.annotations else []
        return records.values(
            *self.stored.values(), *self.also_read, *distance, "attributes", "partner", "edited_fields"
        )

    def shown(self, row: Row, partner: int) -> Row:
        record: Row = {name: None if row[stored] == "" else row[stored] for name, stored in self.stored.items()}
        record["photos"] = [absolute(url) for url in record["photos"]]
        mine, attributes = row["partner"] == partner, row["attributes"]
        if not mine:
            published = published_attributes(self.target.name)
            attributes = {name: value for name, value in attributes.items() if name in published}
        record |= {
            "attributes": attributes,
            "url": self.address_of(row["key"]),
            "mine": mine,
            "locked": self.by_api_name(row["edited_fields"]) if mine else [],
            "distance_km": None if row.get("km") is None else round(row["km"], 3),
        }
        if not mine:
            self.conceal(record, row)
        return record

    def store(self, rows: list[Row], partner: Partner, *, replace: bool = False) -> list[Result]:
        """A record can be sent back as it was read."""
        writable = ({name: value for name, value in row.items() if name not in READ_ONLY} for row in rows)
        return upsert(self.target, writable, partner=partner, replace=replace)

    def locked(self, keys: list[str], partner: int) -> dict[str, list[str]]:
        """For each of the partner's records that the operator has edited, the fields that writes leave alone."""
        edited = self.own(partner).filter(~Q(edited_fields=[]), key__in=keys).values_list("key", "edited_fields")
        return {key: self.by_api_name(fields) for key, fields in edited}

    def by_api_name(self, fields: list[str]) -> list[str]:
        return [self.api_names.get(field, field) for field in fields]

    @cached_property
    def stored(self) -> dict[str, str]:
        """The model's field for each column."""
        return {column.name: column.stored_as for column in self.target.columns}

    @cached_property
    def api_names(self) -> dict[str, str]:
        return {stored: name for name, stored in self.stored.items()}
