"""France's DATAtourisme: the archive of JSON-LD objects, and the regional CSV. Both give a place the same id."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings
from django.utils import timezone

from foundation.imports.files import MEGABYTE, open_archive
from foundation.imports.reports import Report, Row
from foundation.imports.targets import Format, Layout

OBJECT = re.compile(r"(?!__MACOSX)(.*/)?objects/.*\.json(ld)?")
CREDITS = ("credit", "photo_credit")
MAX_OBJECT = 8 * MEGABYTE
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


def _key(address: str) -> str:
    return re.sub(r"^https?://[^/]+/", "", address).replace("/", "-")


def _class_names(classes: Iterable[str]) -> list[str]:
    """DATAtourisme's own, without the schema.org classes that repeat them."""
    return [name.rpartition("#")[2] for name in classes if "schema" not in name]


def _all(node: Any, *path: str) -> list[Any]:
    """Follow properties, each of which may hold one value or a list."""
    nodes = [node]
    for name in path:
        values = (node[name] for node in nodes if isinstance(node, dict) and name in node)
        nodes = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return nodes


def _first(node: Any, *path: str) -> str:
    return next((str(value) for value in _all(node, *path)), "")


def opening_hours(periods: list[Any], today: date) -> str:
    """In OpenStreetMap's notation. Outside its dates, or without weekdays, a period says nothing: never "closed"."""
    seasons, rules = [], []
    for period in periods:
        start, end = (_first(period, f"schema:valid{edge}")[:10] for edge in ("From", "Through"))
        if end and end < today.isoformat():
            continue
        opens, closes = (_first(period, f"schema:{edge}")[:5] for edge in ("opens", "closes"))
        written = str(_all(period, "schema:dayOfWeek"))
        days = ",".join(day[:2] for day in WEEKDAYS if day in written)
        if not (days and opens and closes) or "weekOfMonth" in period or (end and start > end):
            return ""
        season = f"{_day(start or '2000-01-01')}-{_day(end or '2099-12-31')}" if start or end else ""
        seasons.append(season)
        rules.append(f"{season} {days} {opens}-{closes}".strip())
    hours = ", ".join(sorted(set(rules)))
    if seasons and all(seasons):
        return f"24/7 unknown; {'; '.join(f'{season} off' for season in sorted(set(seasons)))}; {hours}"
    return hours


def _day(written: str) -> str:
    day = date.fromisoformat(written)
    return f"{day.year} {MONTHS[day.month - 1]} {day.day:02}"


def _place(thing: dict[str, Any]) -> dict[str, Any]:
    translations: dict[str, dict[str, str]] = {}
    for name, path in [
        ("name", ["rdfs:label"]),
        ("description", ["rdfs:comment"]),
        ("description", ["hasDescription", "shortDescription"]),
        ("description", ["hasDescription", "dc:description"]),
    ]:
        for texts in _all(thing, *path):
            for language in texts:
                translations.setdefault(language, {})[name] = _first(texts, language)
    preferred = [translations[code] for code in [settings.LANGUAGE_CODE, "fr", *translations] if code in translations]
    address: Any = next(iter(_all(thing, "isLocatedAt", "schema:address")), {})
    town = f"{_first(address, 'schema:postalCode')} {_first(address, 'schema:addressLocality')}".strip()
    pictures = _all(thing, "hasMainRepresentation") + _all(thing, "hasRepresentation")
    files = (file for picture in pictures for file in _all(picture, "ebucore:hasRelatedResource", "ebucore:locator"))
    notices = (notice for picture in pictures for notice in _all(picture, "ebucore:hasAnnotation"))
    credits = (", ".join(_all(notice, "credits") + _all(notice, "ebucore:isCoveredBy")) for notice in notices)
    periods = _all(thing, "isLocatedAt", "schema:openingHoursSpecification")
    last_day = max(_all(thing, "takesPlaceAt", "endDate"), default="")
    return {
        "id": _key(thing["@id"]),
        **{name: next((t[name] for t in preferred if t.get(name)), "") for name in ("name", "description")},
        "translations": translations,
        "category": _class_names(_all(thing, "@type")),
        "latitude": _first(thing, "isLocatedAt", "schema:geo", "schema:latitude"),
        "longitude": _first(thing, "isLocatedAt", "schema:geo", "schema:longitude"),
        "address": ", ".join(filter(None, [*_all(address, "schema:streetAddress"), town])),
        "opening_hours": opening_hours(periods, timezone.localdate()),
        "website": _first(thing, "hasContact", "foaf:homepage"),
        "photos": [file for file in files if not file.lower().endswith((".pdf", ".gpx", ".kml", ".mp3", ".mp4"))],
        "expires_at": last_day and f"{last_day[:10]}T23:59:59",
        "phone": _first(thing, "hasContact", "schema:telephone"),
        "credit": _first(thing, "hasBeenCreatedBy", "schema:legalName"),
        "photo_credit": "; ".join(dict.fromkeys(filter(None, credits))),
    }


def read_archive(path: Path, report: Report) -> Iterator[Row]:
    report.numbered, report.credits = "objects", CREDITS
    with open_archive(path) as archive:
        members = [member for member in archive.infolist() if OBJECT.fullmatch(member.filename)]
        for number, member in enumerate(members, 1):
            report.progress("Reading", number / len(members))
            if member.file_size > MAX_OBJECT:
                report.add(number, "refused", f"the file {member.filename} is over {MAX_OBJECT // MEGABYTE} MB")
                continue
            try:
                yield number, _place(orjson.loads(archive.read(member)))
            except (AttributeError, LookupError, TypeError, ValueError):
                cause = f"the file {member.filename} is not a DATAtourisme object"
                report.refuse_unread(number, cause, [Path(member.filename).stem])


def _is_archive(path: Path, start: bytes) -> bool:
    if not start.startswith(b"PK\x03\x04"):
        return False
    with open_archive(path) as archive:
        return any(map(OBJECT.fullmatch, archive.namelist()))


def _table_rows(rows: Iterable[Row], report: Report) -> Iterator[Row]:
    """Fields are packed with #, several values of a field with <>, and several contacts or periods with |."""
    report.credits = CREDITS
    for line, cells in rows:
        contact = [*str(cells["contacts du poi"]).partition("|")[0].split("#", 3), "", "", ""]
        town = str(cells["code postal et commune"]).replace("#", " ").strip()
        classes = _class_names(str(cells["categories de poi"]).split("|"))
        days = re.findall(r"\d{4}-\d\d-\d\d", str(cells["periodes regroupees"]))
        yield (
            line,
            {
                "id": _key(str(cells["uri id du poi"])),
                "name": cells["nom du poi"],
                "category": classes,
                "latitude": cells["latitude"],
                "longitude": cells["longitude"],
                "description": cells["description"],
                "address": ", ".join(filter(None, [str(cells["adresse postale"]), town])),
                "website": contact[3].partition("<>")[0],
                "expires_at": f"{max(days)}T23:59:59" if days and "EntertainmentAndEvent" in classes else "",
                "phone": contact[1].partition("<>")[0],
                "credit": cells["createur de la donnee"],
            },
        )


ARCHIVE = Format("DATAtourisme", _is_archive, read_archive)
TABLE = Layout("DATAtourisme", {"nom du poi", "categories de poi", "uri id du poi"}, _table_rows)
