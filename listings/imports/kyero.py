"""Kyero's XML feed, version 3."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from django.conf import settings

from foundation.imports.numbers import readings
from foundation.imports.reports import Report, Row, Stopped
from foundation.imports.targets import Format

MAX_DEPTH = 20
MAX_ELEMENTS = 20_000
FIELDS = {
    "id": "id",
    "price": "price",
    "type": "property_type",
    "town": "city",
    "location_detail": "neighbourhood",
    "postcode": "postcode",
    "location/latitude": "latitude",
    "location/longitude": "longitude",
    "surface_area/built": "area",
    "surface_area/plot": "lot_area",
    "email": "agent_email",
    "ref": "attributes.reference",
    "new_build": "new_build",
    "leasehold": "leasehold",
    "part_ownership": "part_ownership",
    "notes": "notes",
}
OFFERS = {"month": "rent", "week": "stay"}


def read(path: Path, report: Report) -> Iterator[Row]:
    report.numbered = "properties"
    for number, element in enumerate(_properties(path, report), 1):
        yield number, _cells(element)


def _properties(path: Path, report: Report) -> Iterator[Element]:
    depth = held = 0
    size = path.stat().st_size
    try:
        with path.open("rb") as file:
            for event, element in iterparse(file, events=("start", "end")):
                depth += 1 if event == "start" else -1
                held += event == "start"
                if depth > MAX_DEPTH or held > MAX_ELEMENTS:
                    raise Stopped("The XML is nested deeper, or has larger properties, than a Kyero feed.")
                element.tag = element.tag.rpartition("}")[2]
                if event == "end" and element.tag == "property":
                    yield element
                    element.clear()
                    held = 0
                    report.progress("Reading", file.tell() / size)
    except DefusedXmlException:
        raise Stopped("The XML declares entities, which can hide other files or huge texts.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise Stopped(f"The XML is damaged or cut short: {error}.") from None


def _text(element: Element | None) -> str:
    from ftfy import fix_encoding  # agencies' software often encodes text twice, as in "rÃ©novÃ©e"

    text = "".join(element.itertext()).strip() if element is not None else ""
    return text if text.isascii() else fix_encoding(text)


def _cells(home: Element) -> dict[str, Any]:
    def text(path: str) -> str:
        return _text(home.find(path))

    cells: dict[str, Any] = {ours: text(theirs) for theirs, ours in FIELDS.items()}
    descriptions = {language.tag: words for language in home.findall("desc/*") if (words := _text(language))}
    frequency = text("price_freq").lower()
    if frequency == "week" and (weekly := readings(cells["price"])[0].values()):
        cells["price"] = max(weekly) / 7
    return cells | {
        "area": cells["area"].partition("+")[0],  # as in "60 + 15 terrace"
        "offer": OFFERS.get(frequency, frequency),
        "currency": text("currency") or "EUR",
        "bedrooms": "" if text("beds") == "0" else text("beds"),
        "bathrooms": "" if text("baths") == "0" else text("baths"),
        "energy_class": text("energy_rating/consumption").upper().replace("X", ""),
        "province": text("province").title(),
        "description": descriptions.get(settings.LANGUAGE_CODE) or next(iter(descriptions.values()), ""),
        "translations": {language: {"description": words} for language, words in descriptions.items()},
        "amenities": [*map(_text, home.findall("features/feature")), "Pool" if text("pool") == "1" else ""],
        "photos": [*map(_text, home.findall("images/image/url"))],
    }


def _recognises(path: Path, start: bytes) -> bool:
    text = start.replace(b"\0", b"")
    return text.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<") and (b"kyero" in text or b"price_freq" in text)


FORMAT = Format("Kyero", _recognises, read)
