"""The catalogs that have public pages. Each app adds its own, and shared pages go through them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django_stubs_ext import StrOrPromise


@dataclass
class Section:
    """The model has a `headline`, and its app has the template `APP/card.html`."""

    catalog: str
    model: Any
    title: StrOrPromise
    name_field: str = "title"  # shown on cards in the visitor's language, where the record has it
    # What other apps add to a detail page: each is given the page's strips and its record, and returns a strip.
    extra_strips: list[Callable[..., Any]] = field(default_factory=list)

    def live(self) -> QuerySet:
        return self.model.objects.live()

    def in_order(self, ids: Iterable[int], **annotations: Any) -> list[Any]:
        """Those of the records that are still live."""
        ids = list(ids)
        records = self.live().annotate(**annotations).defer("words").in_bulk(ids)
        return [records[pk] for pk in ids if pk in records]


SECTIONS: dict[str, Section] = {}
# What other apps add to the page of saved things: each is given the request, and returns HTML.
SAVED_PAGE_PARTS: list[Callable[[HttpRequest], str]] = []


def add(section: Section) -> None:
    SECTIONS[section.catalog] = section


def section_of(record: object) -> Section:
    return next(section for section in SECTIONS.values() if isinstance(record, section.model))


def stocked(request: HttpRequest) -> set[str]:
    """The catalogs that have something to show, looked up once a request."""
    if "stocked" not in request.__dict__:
        request.__dict__["stocked"] = {name for name, section in SECTIONS.items() if section.live().exists()}
    return request.__dict__["stocked"]
