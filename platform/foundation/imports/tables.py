"""Rows from CSV, its relatives, and spreadsheets."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from foundation.imports.columns import as_text
from foundation.imports.files import MEGABYTE, open_archive, open_text, share_read
from foundation.imports.reports import Report, Row, Stopped

MAX_COLUMNS = 500
MAX_CELLS = 20_000_000
HEADER_WITHIN = 30
LIKE_AN_ID = re.compile(r"(\w[\w:./-]*)?")
TOTALS = {"total", "totals", "total:", "grand total", "subtotal", "sum", "summe", "gesamt", "totale"}
FORMULA = re.compile(r"'*[=+\-@\t\r]")
"""Text that a spreadsheet would run. An export puts an apostrophe before it, which an import takes off."""
Cells = tuple[int, Sequence[Any]]
Known = Callable[[str], bool]

csv.field_size_limit(MEGABYTE)


class Unfinished(list[str]):
    """The cells of a last line that has no line end."""


def delimited_rows(path: Path, encoding: str, known: Known, report: Report) -> Iterator[Row]:
    with open_text(path, encoding) as text:
        sample = text.read(200_000)
        if sample.count("\0", 0, 1000) > 2:
            raise Stopped("The file is not text, nor in any format that this catalog reads.")
        separator = max(",;\t|", key=lambda mark: _find_header(_sample_rows(sample, mark), known)[0])
        text.seek(0)
        yield from _under_header(_split(text, separator, report), known, report)


def sheet_rows(path: Path, known: Known, report: Report) -> Iterator[Row]:
    """The rows of the sheet whose header is best understood."""
    import python_calamine

    _check_sheet_sizes(path)
    try:
        with path.open("rb") as file:
            book = python_calamine.load_workbook(file)
        sheet = max(
            (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names),
            key=lambda sheet: _find_header(sheet.to_python(nrows=HEADER_WITHIN), known)[0],
        )
    except python_calamine.CalamineError as error:
        raise Stopped(f"The file is not a spreadsheet that can be read: {error}.") from None
    if len(book.sheet_names) > 1:
        report.notes.append(f"Only the sheet {sheet.name!r} is read.")
    rows = sheet.iter_rows() if sheet.height else iter([])
    yield from _under_header(enumerate(([_sheet_value(cell) for cell in row] for row in rows), 1), known, report)


def _sheet_value(cell: Any) -> Any:
    return cell if isinstance(cell, int | float) else str(cell).strip()


def _check_sheet_sizes(path: Path) -> None:
    """A sheet is held as a full rectangle, so one cell in a far corner can take all memory."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return
    with open_archive(path) as archive:
        for name in (name for name in archive.namelist() if name.startswith("xl/")):
            width = height = 0
            with archive.open(name) as part:
                while block := part.read(MEGABYTE):
                    cells = re.findall(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^>]*(?<!/)>""", block)
                    width = max([width, *map(_column_number, {letters for letters, _ in cells})])
                    height = max([height, *(int(digits) for _, digits in cells)])
            if width * height > MAX_CELLS:
                raise Stopped(f"A sheet spans more than {MAX_CELLS:,} cells. Save it as CSV.")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _sample_rows(sample: str, separator: str) -> list[list[str]]:
    rows = []
    with suppress(csv.Error):
        for row in islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), HEADER_WITHIN):
            rows.append(row)
    return rows


def _find_header(rows: Sequence[Sequence[Any]], known: Known) -> tuple[tuple[int, int], int]:
    """The score and index of the row with the most known headers or, failing any, the most cells."""

    def score(row: Sequence[Any]) -> tuple[int, int]:
        cells = {str(cell) for cell in row[: MAX_COLUMNS + 1] if str(cell).strip()}
        return sum(known(cell) for cell in cells if len(cell) < 200) if len(cells) > 1 else 0, len(cells)

    scores = [score(row) for row in rows] or [(0, 0)]
    return max(scores), scores.index(max(scores))


def _split(text: io.TextIOWrapper, separator: str, report: Report) -> Iterator[Cells]:
    written = ""

    def lines() -> Iterator[str]:
        nonlocal written
        while written := text.readline(4 * MEGABYTE):
            if len(written) == 4 * MEGABYTE:
                raise Stopped("A line is longer than 4 MB.")
            yield written

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=separator != "\t", strict=True)
    line = 1
    try:
        for count, cells in enumerate(reader):
            cells = list(map(_unescaped if "'" in written or reader.line_num > line else str.strip, cells))
            yield line, cells if written.endswith(("\n", "\r")) else Unfinished(cells)
            line = reader.line_num + 1
            if count % 5000 == 0:
                report.progress("Reading", share_read(text))
    except csv.Error as error:
        raise Stopped(f"Line {line}: a quotation mark is out of place or never closed ({error}).") from None


def _unescaped(cell: str) -> str:
    return (cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell).strip()


def _under_header(rows: Iterable[Cells], known: Known, report: Report) -> Iterator[Row]:
    filled = ((line, cells) for line, cells in rows if any(cells) or 0 in cells)
    top = list(islice(filled, HEADER_WITHIN))
    if not top:
        return
    _, index = _find_header([cells for _, cells in top], known)
    written = top[index][1]
    headers = _distinct(written)
    width = len(headers)
    for line, cells in chain(top[index + 1 :], filled):
        if len(cells) == width and "" not in cells and cells != written:
            yield line, dict(zip(headers, cells))  # noqa: B905
            continue
        if cells == written:  # joined files repeat their header
            continue
        first = str(cells[0])
        if width > 2 and cells.count("") == len(cells) - 1 and not LIKE_AN_ID.fullmatch(first):
            report.add(line, "skipped", "a note, not a row")
        elif first.lower() in TOTALS and "" in cells:
            report.add(line, "skipped", "a total, not a row")
        elif len(cells) > width and any(cell != "" for cell in cells[width:]):
            report.refuse_unread(line, f"has {len(cells)} cells under {width} headers; a value may need quotes", cells)
        elif len(cells) < width and isinstance(cells, Unfinished):
            report.refuse_unread(line, f"has {len(cells)} cells under {width} headers; the file is cut short", cells)
        else:
            yield line, dict(zip(headers, cells, strict=False))


def _distinct(written: Sequence[Any]) -> list[str]:
    names = [" ".join(as_text(str(cell).removesuffix(".0")).split()) for cell in written]
    while not names[-1] and len(names) > 1:
        names.pop()
    if len(names) > MAX_COLUMNS:
        raise Stopped(f"The file has more than {MAX_COLUMNS} columns.")
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise Stopped(f"Two columns have the header {twice[0]!r}. Rename one.")
    return [name or f"column {number}" for number, name in enumerate(names, 1)]
