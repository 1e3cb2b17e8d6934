"""Import a past click log."""

import functools
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.db import transaction

from foundation.imports.columns import Choice, Code, Column, Moment, Spelling, as_text
from foundation.imports.mapping import Mapping
from foundation.imports.options import Options
from foundation.imports.reports import Ambiguous, Report, Stopped, quoted
from foundation.imports.staging import copied, refresh_statistics, staged, take_turn
from foundation.imports.survey import Survey, surveyed
from foundation.imports.targets import Shape
from foundation.models import Partner
from recommender import catalogs
from recommender.learning.queries import CONTEXT_LABELS
from recommender.models import Event
from recommender.referrers import host_or_label
from recommender.visitors import visitor_id

TYPES = {
    "view": "viewed, click, page view, pageview, detail view",
    "save": "saved, favourite, favorite, bookmark, like, wishlist",
    "enquiry": "inquiry, contact, lead",
    "visit": "visited, check in, checkin",
    "dismiss": "dismissed, hide, dislike",
}
WEATHER = {"cloudless": "clear, sunny", "rainy": "rain", "snowy": "snow"}


class Referrer(Column):
    def read(self, value: Any, spelling: Spelling) -> str | None:
        return super().read(host_or_label(as_text(value)), spelling)


EVENTS = Shape(
    "events",
    [
        Code("visitor", "visitor id, user, user id, client id, session, session id", required=True),
        Code("item", "item id, listing, listing id, property id, place, place id, venue id", required=True),
        Moment("time", "timestamp, datetime, event time, created at, date", required=True),
        Choice("type", "event, event type, action", options=TYPES),
        *(Column(name, limit=200, minor=True) for name in ("device", "browser", "country", "region")),
        Referrer("referrer", limit=200, minor=True),
        Choice("weather", options=WEATHER, minor=True),
    ],
)
ISO_WITH_ZONE = re.compile(r"(19|20)\d\d-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,6})?(Z|[-+]0\d:[0-5]\d)", re.ASCII)
STAGED = "line bigint, visitor uuid, item bigint, time timestamptz, type text, context jsonb"
# A log may hold the same click twice in one second, so the nth such row is new if fewer than n are stored.
# A time in the future is stored as now, and a fingerprint remembers what it was.
NEW_EVENTS = """
    FROM (SELECT *, row_number() OVER (PARTITION BY time, visitor, item, type ORDER BY line) AS nth FROM staged) s
    LEFT JOIN (
        SELECT visitor, item, time, type, count(*) AS stored FROM recommender_event
        WHERE catalog = %(catalog)s AND time BETWEEN (SELECT min(time) FROM staged) AND (SELECT max(time) FROM staged)
        GROUP BY 1, 2, 3, 4
    ) known USING (visitor, item, time, type),
    LATERAL (SELECT md5(concat_ws(' ', %(catalog)s, visitor, item, extract(epoch FROM time), type, nth))::uuid) f(print)
    WHERE nth > coalesce(stored, 0) AND NOT EXISTS (SELECT FROM recommender_event WHERE fingerprint = print)
"""
INSERT = f"""
    INSERT INTO recommender_event (catalog, visitor, item, type, context, time, fingerprint)
    SELECT %(catalog)s, visitor, item, type, context, least(time, now()), CASE WHEN time > now() THEN print END
    {NEW_EVENTS} ORDER BY s.time, line
"""


def import_events(
    catalog: str,
    path: Path,
    report: Report,
    options: Options | None = None,
    *,
    partner: Partner | None = None,
    source: str = "",
    dry_run: bool = False,
) -> None:
    """Fill in `report`, or raise `Stopped`. With a source, the log's items are that source's ids."""
    options = options or Options()
    prefix = source and f"{source}:"
    keys = catalogs.registered[catalog].records().filter(key__startswith=prefix).values_list("key", "pk")
    items = {key.removeprefix(prefix): pk for key, pk in keys}
    if not items:
        raise Stopped(f"There are no {catalog} for the events to refer to. Import those first.")
    with surveyed(path, EVENTS, options, report) as survey:
        mapping = Mapping(EVENTS, survey, options)
        report.preview = mapping.describe()
        mapping.check()
        rows = _events(survey, mapping, items, partner.pk if partner else None, report)
        with staged(STAGED, rows) as cursor, transaction.atomic():
            take_turn(cursor, Event._meta.db_table)
            cursor.execute("SELECT count(*), count(*) FILTER (WHERE time > now()) FROM staged")
            valid, future = cursor.fetchone()
            if not valid:
                raise Stopped("No row of the file can be loaded.")
            report.progress("Storing", 1)
            cursor.execute("SET LOCAL work_mem = '64MB'")
            cursor.execute(f"SELECT count(*) {NEW_EVENTS}" if dry_run else INSERT, {"catalog": catalog})
            created = cursor.fetchone()[0] if dry_run else cursor.rowcount
    report.counts.update(created=created, unchanged=valid - created)
    refresh_statistics(Event._meta.db_table, 0 if dry_run else created)
    if future:
        report.notes.append(f"{future:,} events are dated in the future, and count as happening now.")


def _events(
    survey: Survey, mapping: Mapping, items: dict[Any, int], partner: int | None, report: Report
) -> Iterator[str]:
    """Logs repeat their visitors, items and contexts, so each is worked out once."""

    def read(name: str, value: Any) -> Any:
        column = EVENTS.by_name[name]
        try:
            known = None if value is None else column.read(value, mapping.spellings[name])
        except ValueError as cause:
            if column.minor:
                return None
            raise ValueError(f"{name}: {cause}") from None
        if known is None and column.required:
            raise ValueError(f"{name}: is missing")
        return known

    @functools.lru_cache(maxsize=200_000)
    def visitor(name: Any) -> str:
        return visitor_id(read("visitor", name), partner).hex

    def item(key: Any) -> int:
        if (key := read("item", key)) not in items:
            raise ValueError(f"item: {quoted(key)} is not in the catalog")
        return items[key]

    def moment(written: Any) -> str:
        if type(written) is str and ISO_WITH_ZONE.fullmatch(written):
            with suppress(ValueError):
                datetime.fromisoformat(written)
                return written
        return read("time", written).astimezone(UTC).isoformat()

    @functools.lru_cache(maxsize=10_000)
    def details(*values: Any) -> str:
        row = mapping.apply(dict(zip(others, values, strict=True)))
        context = {name: known for name in CONTEXT_LABELS if (known := read(name, row.get(name)))}
        return "\t".join([read("type", row.get("type")) or Event.Type.VIEW, copied(context) if context else r"\N"])

    if not {"visitor", "item", "time"} <= mapping.headers.keys():
        raise Stopped("The visitor, the item and the time must each come from a column.")
    who, what, when = (mapping.headers[column.name] for column in EVENTS.required)
    others = [header for header in mapping.headers.values() if header not in (who, what, when)]
    for line, cells in survey.rows(report):
        cell = cells.get
        try:
            pk = items.get(cell(what)) or item(cell(what))
            yield f"{line}\t{visitor(cell(who))}\t{pk}\t{moment(cell(when))}\t{details(*map(cell, others))}"
        except ValueError as cause:
            report.add(line, "refused", cause)
        except TypeError:
            report.add(line, "refused", "has a list or an object where text belongs")
        except Ambiguous as doubt:
            raise Stopped(f"Line {line}, time: {doubt}.") from None
