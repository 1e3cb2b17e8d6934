"""A catalog as CSV that an import reads back unchanged, and that no spreadsheet runs."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import date
from typing import Any

import orjson
from django.db.models import F, Func, QuerySet, TextField

from foundation.imports import attributes
from foundation.imports.columns import plain
from foundation.imports.headers import Headers
from foundation.imports.mapping import TRANSLATED
from foundation.imports.options import Options
from foundation.imports.staging import chunks
from foundation.imports.tables import FORMULA
from foundation.imports.targets import Target

THOUSANDTHS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def csv_text(target: Target, records: QuerySet[Any]) -> Iterator[str]:
    """The file in pieces. It starts with a byte-order mark, without which Excel misreads accents."""
    keys = Func(F("attributes"), function="jsonb_object_keys", output_field=TextField())
    names = sorted(records.order_by().annotate(attribute=keys).values_list("attribute", flat=True).distinct())
    headers = Headers(target, Options())
    yield "\ufeff" + _written([[*target.by_name, *(_header(name, headers) for name in names)]])
    rows = records.order_by("pk").values_list("attributes", *(column.stored_as for column in target.columns))
    for chunk in chunks(rows.iterator()):
        yield _written(
            [[*map(_cell, fixed), *(_attribute(extra.get(name)) for name in names)] for extra, *fixed in chunk]
        )


def _written(rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _header(name: str, headers: Headers) -> str:
    taken = headers.guess(name) or TRANSLATED.fullmatch(plain(name)) or headers.is_ignored(name)
    return _cell(f"attributes.{name}" if taken or name.startswith("attributes.") else name)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    if value in (None, [], {}):
        return ""
    if isinstance(value, list) and not re.search(r"[|;,\n\[]", "".join(value)):
        return _cell("|".join(value))
    if isinstance(value, bool | list | dict):
        return orjson.dumps(value).decode()
    if isinstance(value, date):
        return value.isoformat()
    number = str(value).removesuffix(".0")
    return f"{number}0" if THOUSANDTHS.fullmatch(number) else number  # 1.2340 cannot be taken for a thousand


def _attribute(value: Any) -> str:
    if isinstance(value, str) and attributes.needs_apostrophe(value):
        return _cell(f"'{value}")
    return orjson.dumps(value).decode() if isinstance(value, list) else _cell(value)
