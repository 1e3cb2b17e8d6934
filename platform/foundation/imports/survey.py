"""Read a file once, to learn how its columns are written before any value is interpreted."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import IO, Any

import orjson

from foundation.imports import documents, tables
from foundation.imports.attributes import CODE
from foundation.imports.columns import plain
from foundation.imports.dates import day_order
from foundation.imports.files import first_bytes, unpacked
from foundation.imports.headers import Headers
from foundation.imports.numbers import decimal_mark
from foundation.imports.options import Options
from foundation.imports.reports import Report, Row, Stopped
from foundation.imports.staging import chunks
from foundation.imports.targets import Shape

SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
EXAMPLES = 20


@dataclass
class Evidence:
    """What the values under one header show."""

    examples: list[Any] = field(default_factory=list)
    decimal_marks: set[str] = field(default_factory=set)
    day_orders: set[str] = field(default_factory=set)
    has_codes: bool = False

    def add(self, values: list[Any]) -> None:
        if len(self.examples) < EXAMPLES:
            self.examples += [value for value in values if value not in (None, "")][: EXAMPLES - len(self.examples)]
        for text in {value for value in values if type(value) is str and len(value) < 40 and value[4:5] != "-"}:
            if text.isdigit():
                self.has_codes = self.has_codes or bool(CODE.fullmatch(text))
            elif text[:1].isdigit() and (order := day_order(text)):
                self.day_orders.add(order)
            elif ("," in text or ("." in text and self.decimal_marks != {"."})) and (mark := decimal_mark(text)):
                self.decimal_marks.add(mark)


class Survey:
    """The rows wait on disk, so that memory stays flat and a slow format is parsed only once."""

    def __init__(self, rows: Iterable[Row], spool: IO[bytes]) -> None:
        self.spool, self.count = spool, 0
        self.evidence: dict[str, Evidence] = defaultdict(Evidence)
        for chunk in chunks(rows):
            dicts = [cells for _, cells in chunk]
            for header in dict.fromkeys(chain.from_iterable(dicts)):
                self.evidence[header].add([cells.get(header) for cells in dicts])
                if len(self.evidence) > tables.MAX_COLUMNS:
                    raise Stopped(f"The file has more than {tables.MAX_COLUMNS} columns.")
            try:
                spool.write(orjson.dumps(chunk, option=orjson.OPT_APPEND_NEWLINE))
            except orjson.JSONEncodeError as error:
                raise Stopped(f"A value after line {chunk[0][0]} cannot be read: {error}.") from None
            self.count += len(chunk)

    def rows(self, report: Report) -> Iterator[Row]:
        self.spool.seek(0)
        done = 0
        for written in self.spool:
            chunk = orjson.loads(written)
            yield from chunk
            done += len(chunk)
            report.progress("Checking", done / self.count)


@contextmanager
def surveyed(path: Path, shape: Shape, options: Options, report: Report) -> Iterator[Survey]:
    with tempfile.TemporaryFile() as spool:
        with unpacked(path) as content:
            survey = Survey(_rows(content, shape, options, report), spool)
        if not survey.count:
            raise Stopped("The file has no rows that can be read.")
        yield survey


def _rows(path: Path, shape: Shape, options: Options, report: Report) -> Iterator[Row]:
    start = first_bytes(path)
    for kind in shape.formats:
        if kind.recognises(path, start):
            report.format = kind.name
            return kind.read(path, report)
    known = Headers(shape, options).is_known
    opening = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")[:1]
    if start.startswith(SPREADSHEETS):
        report.format, rows = "spreadsheet", tables.sheet_rows(path, known, report)
    elif opening in (b"{", b"["):
        report.format, rows = "JSON", documents.json_rows(path, options.encoding, report)
    elif opening == b"<":
        raise Stopped(f"The file is a web page, or XML in a format that is not read for {shape.name}.")
    else:
        report.format, rows = "CSV", tables.delimited_rows(path, options.encoding, known, report)
    return _in_our_layout(rows, shape, report)


def _in_our_layout(rows: Iterator[Row], shape: Shape, report: Report) -> Iterator[Row]:
    first = next(rows, None)
    if first is None:
        return rows
    rows = chain([first], rows)
    # Of "SQUARE FEET" and "$/SQUARE FEET", the shorter gets the plain name.
    by_name = {plain(header): header for header in sorted(first[1], key=len, reverse=True)}
    for layout in shape.layouts:
        if layout.headers <= by_name.keys():
            report.format = layout.name
            renamed = (
                (line, defaultdict(str, {name: cells.get(header, "") for name, header in by_name.items()}))
                for line, cells in rows
            )
            return layout.convert(renamed, report)
    return rows
