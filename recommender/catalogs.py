"""What an app tells the recommender about its records. The recommender knows nothing else of them."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.module_loading import import_string
from django.utils.translation import gettext_noop

from foundation.models import Attribute, Offered
from foundation.search import CatalogFilter
from foundation.site import absolute, page_address
from foundation.sql import array, prepared
from recommender.learning import methods
from recommender.learning.advice import Advisor
from recommender.learning.method import Method
from recommender.learning.protocols.studies import PROTOCOLS
from recommender.learning.queries import Context
from recommender.learning.schema import Item

if TYPE_CHECKING:
    from recommender.learning.items import Items

DEFAULT_SCENARIO = "for-you"
registered: dict[str, "Catalog"] = {}


class Catalog(ABC):
    name: ClassVar[str]
    model: ClassVar[type[Offered]]
    filterset: ClassVar[type[CatalogFilter]]
    item_columns: ClassVar[tuple[str, ...]]  # what `describe` reads
    detail_view: ClassVar[str]  # the name of the URL that takes a key
    card_columns: ClassVar[dict[str, str]]  # what the API says of a result besides its photo and URL, as SQL
    method_paths: ClassVar[dict[str, str]] = methods.PATHS
    evaluation_paths: ClassVar[dict[str, str]] = methods.EVALUATION_PATHS  # methods that no scenario can select
    protocols: ClassVar[dict[str, str]] = PROTOCOLS  # for `evaluate --protocol`; see `learning.protocols.studies`
    # The scenarios that pages rely on, by slug. They are created once and are then the operator's to edit.
    scenarios: ClassVar[dict[str, dict[str, Any]]] = {
        DEFAULT_SCENARIO: {"title": gettext_noop("Recommended for you")},
        "similar": {"title": gettext_noop("Similar")},
    }

    @abstractmethod
    def describe(self, item: Item, record: dict[str, Any]) -> None:
        """Add the record's facts, text, position, market and twin to an item that has its id and attributes."""

    def cards(self, ids: list[int]) -> Iterator[tuple[int, dict[str, Any]]]:
        columns, table = ", ".join(self.card_columns.values()), self.model._meta.db_table
        statement = f"SELECT id, key, photos[1], {columns} FROM {table} WHERE id = ANY($1)"
        for id, key, photo, *values in prepared(statement, array(ids)):
            card = dict(zip(self.card_columns, values, strict=True))
            card["photo"] = photo and absolute(photo)
            card["url"] = page_address(self.detail_view, key)
            yield id, card

    def advisor(self, items: "Items") -> Advisor:
        return Advisor(items)

    def check_options(self, options: dict[str, Any]) -> None:  # noqa: B027
        """Raise `ValidationError` if a scenario cannot have these options."""

    def wishes(self, visitor: uuid.UUID | None, context: Context, stated: dict[str, Any]) -> dict[str, Any]:
        """Complete a request's wishes, which start from the scenario's options. It may fill in the context too."""
        return stated

    def served(self, visitor: uuid.UUID | None, ids: list[int], context: Context, wishes: dict[str, Any]) -> None:  # noqa: B027
        """Called with each list that a person is shown."""

    def method(self, name: str) -> type[Method]:
        return import_string(self.method_paths[name])

    def records(self) -> QuerySet:
        return self.model._default_manager.all()

    def matching(self, filters: Mapping[str, Any]) -> QuerySet:
        search = self.filterset(filters)
        if not search.is_valid():
            raise ValidationError({name: list(causes) for name, causes in search.errors.items()})
        return search.qs

    def depends_on(self, filters: Mapping[str, Any]) -> tuple[int, ...]:
        """Revisions, besides this catalog's and the settings', whose change can alter what the filters match."""
        return ()

    def items(self, records: QuerySet) -> Iterator[Item]:
        unused = set(Attribute.objects.filter(catalog=self.name, used_by_models=False).values_list("name", flat=True))
        common = ("id", "key", "status", "created_at", "expires_at", "attributes")
        for record in records.values(*common, *self.item_columns).iterator(5000):
            item = Item(
                record["id"],
                record["key"],
                facts={name: value for name, value in record["attributes"].items() if name not in unused},
                added_at=record["created_at"].timestamp(),
                expires_at=seconds(record["expires_at"]),
                live=record["status"] == Offered.Status.LIVE,
            )
            self.describe(item, record)
            item.facts = {name: value for name, value in item.facts.items() if value not in (None, "", [])}
            yield item


def seconds(time: datetime | None) -> float | None:
    return time.timestamp() if time else None


def register(catalog: Catalog) -> None:
    from foundation import revisions
    from recommender import subjects

    registered[catalog.name] = catalog
    revisions.watch(catalog.model, name=catalog.name)
    subjects.register(catalog.name, "recommender.training.train_catalog", "recommender.training.is_due")
