"""The rows of cards on a page."""

import logging
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from recommender import consent
from recommender.catalogs import DEFAULT_SCENARIO
from recommender.learning.queries import Context
from recommender.models import Event
from recommender.pages import marks
from recommender.pages.sections import SECTIONS, section_of
from recommender.serving import Ask, Seen, recommend

logger = logging.getLogger(__name__)
LENGTH = 8


@dataclass
class Entry:
    record: Any
    reason: str = ""
    promoted: bool = False


@dataclass
class Strip:
    """Shown by components/strip.html, unless it is empty."""

    name: str
    title: StrOrPromise
    entries: list[Entry] = field(default_factory=list)
    served_list: uuid.UUID | None = None
    note: str = ""
    more_url: str = ""


class Strips:
    """Makes one page's strips, so that no record is in two of them, and none that the visitor has set aside."""

    def __init__(self, request: HttpRequest, already_shown: Iterable[Any] = ()) -> None:
        self.request = request
        self.visitor = consent.visitor_of(request)
        self.shown = {catalog: set(marks.marked(request, marks.DISMISSED, catalog)) for catalog in SECTIONS}
        for record in already_shown:
            self.shown[section_of(record).catalog].add(record.pk)

    def recommended(
        self, catalog: str, scenario: str = DEFAULT_SCENARIO, about: Any = None, more_url: str = "", **asked: Any
    ) -> Strip:
        """By the visitor's history. `about` is the page's own record, which stands in for it where there is none."""
        if about and (scenario == "similar" or not self.visitor):
            asked["history"] = [Seen(key=about.key)]
        asked.setdefault("context", Context(**consent.circumstances(self.request)))
        asked.setdefault("limit", LENGTH)
        # A list that nobody sees would count against its scenario's click-through.
        asked["preview"] = consent.is_automatic(self.request)
        try:
            answer = recommend(Ask(catalog, scenario, self.visitor, exclude=self.shown[catalog], **asked))
        except ValidationError as error:
            # An operator's edit can leave a scenario missing or invalid, and the rest of the page is still of use.
            logger.warning("The scenario %s of %s cannot be served: %s", scenario, catalog, error)
            return Strip(f"{catalog}-{scenario}", "")
        results = {result.id: result for result in answer.results}
        records = SECTIONS[catalog].in_order(results)
        self.shown[catalog].update(results)
        entries = [Entry(record, results[record.pk].reason, results[record.pk].promoted) for record in records]
        strip = Strip(f"{catalog}-{scenario}", _(answer.title), entries, answer.id, more_url=more_url)
        if scenario != "similar" and len({entry.reason for entry in entries}) == 1:
            strip.note = entries[0].reason
        for entry in entries:
            # Said once is enough: in the note, in the title of "Similar", or on the label of a promotion.
            if strip.note or scenario == "similar" or entry.promoted:
                entry.reason = ""
        return strip

    def first_of(self, name: str, title: StrOrPromise, records: Any, **options: str) -> Strip:
        """The start of an ordered queryset."""
        shown = self.shown[section_of(records.model()).catalog]
        first = list(records.exclude(pk__in=shown).defer("words")[:LENGTH])
        shown.update(record.pk for record in first)
        return Strip(name, title, [Entry(record) for record in first], None, **options)

    def recently_viewed(self, catalog: str) -> Strip:
        section = SECTIONS[catalog]
        strip = Strip(f"{catalog}-recent", _("%s you looked at") % section.title)
        if self.visitor:
            views = Event.objects.filter(visitor=self.visitor, catalog=catalog, type=Event.Type.VIEW)
            items = views.exclude(item__in=self.shown[catalog]).values("item").annotate(last=Max("time"))
            records = section.in_order(row["item"] for row in items.order_by("-last")[: 2 * LENGTH])[:LENGTH]
            self.shown[catalog].update(record.pk for record in records)
            strip.entries = [Entry(record) for record in records]
        return strip
