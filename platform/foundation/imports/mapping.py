"""From a file's headers and spellings to our columns."""

import math
import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

from django.conf.locale import LANG_INFO

from foundation.imports import attributes
from foundation.imports.columns import BLANKS, POINT, Column, Degrees, Moment, Number, Spelling, plain
from foundation.imports.headers import Headers, squeezed
from foundation.imports.options import ATTRIBUTE, DECIMAL_MARKS, IGNORE, Options
from foundation.imports.reports import Ambiguous, Stopped
from foundation.imports.survey import Evidence, Survey
from foundation.imports.targets import Shape, Target

TRANSLATED = re.compile(r"(title|name|description) ([a-z]{2})")


def remembering(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Most columns repeat a few short values, which need reading only once."""
    remembered = lru_cache(maxsize=2048)(read)
    return lambda cell: remembered(cell) if type(cell) is str and len(cell) < 100 else read(cell)


class Mapping:
    def __init__(self, shape: Shape, survey: Survey, options: Options) -> None:
        self.shape, self.options, self.evidence = shape, options, survey.evidence
        self.defaults = dict(options.defaults)
        headers = Headers(shape, options)
        present = {header.casefold() for header in self.evidence}
        self.absent = [header for header in options.columns if header.casefold() not in present]
        meanings = headers.assign(self.evidence)
        self.headers = {meaning.column.name: header for header, meaning in meanings.items()}
        """By column."""
        for name in [*options.units, *options.defaults]:
            headers.column(name)
        self.spellings = dict.fromkeys(shape.by_name, POINT) | {
            meaning.column.name: self._spelling(meaning.column, self.evidence[header], meaning.unit)
            for header, meaning in meanings.items()
        }
        self.readers = {
            name: remembering(partial(shape.by_name[name].read, spelling=spelling))
            for name, spelling in self.spellings.items()
        }
        rest = [header for header in self.evidence if header not in meanings and not headers.is_ignored(header)]
        self.translated = {
            header: (match[2], match[1])
            for header in rest
            if "translations" in shape.by_name
            and (match := TRANSLATED.fullmatch(plain(header)))
            and match[1] in shape.by_name
            and match[2] in LANG_INFO.keys() - {"id"}
        }
        rest = [header for header in rest if header not in self.translated]
        self.attributes = self._attribute_names(rest) if isinstance(shape, Target) else {}
        self.attribute_readers = [
            (header, name, remembering(partial(self._typed, header, self._decimal_mark(self.evidence[header]))))
            for header, name in self.attributes.items()
        ]

    def has(self, name: str) -> bool:
        return name in self.headers or name in self.defaults

    def check(self, *, but: str = "") -> None:
        for header in self.absent:
            if self.options.columns[header] not in (ATTRIBUTE, IGNORE) and not self.has(self.options.columns[header]):
                raise Stopped(
                    f"The mapping takes {self.options.columns[header]} from {header!r}, which the file lacks."
                )
        missing = [column.name for column in self.shape.required if not self.has(column.name) and column.name != but]
        if missing:
            raise Stopped(
                f"The file has no column for {', '.join(missing)}. Its headers are {', '.join(self.evidence)[:500]}. "
                f"Say which to use: --map 'HEADER={missing[0]}'."
            )
        if len(self.attributes) > attributes.MAX_ATTRIBUTES:
            raise Stopped(
                f"The file has {len(self.attributes)} columns that would be attributes, and the limit is "
                f"{attributes.MAX_ATTRIBUTES}. Remove some, or leave them out: --map 'HEADER={IGNORE}'."
            )
        self.shape.check(self)

    def apply(self, cells: dict[str, Any]) -> dict[str, Any]:
        """The row by column, with typed attributes."""
        row = {name: cells.get(header) for name, header in self.headers.items()}
        for header, (language, name) in self.translated.items():
            if (text := cells.get(header)) and str(text).lower() not in BLANKS:
                row["translations"] = texts = row.get("translations") or {}
                if isinstance(texts, dict):
                    texts.setdefault(language, {})[name] = text
                row[name] = row.get(name) or text
        for name, value in self.defaults.items():
            if row.get(name) in (None, ""):
                row[name] = value
        if self.attributes:
            row["attributes"] = {name: read(cells.get(header)) for header, name, read in self.attribute_readers}
        return row

    def describe(self) -> list[dict[str, Any]]:
        """For each header: what it becomes, and some of its values."""
        uses = {header: name for name, header in self.headers.items()} | dict.fromkeys(self.attributes, ATTRIBUTE)
        uses |= dict.fromkeys(self.translated, "translations")
        return [
            {
                "header": header,
                "use": (use := uses.get(header, IGNORE)),
                "factor": self.spellings[use].unit if use in self.spellings else None,
                "examples": list(dict.fromkeys(str(value)[:40] for value in evidence.examples))[:3],
            }
            for header, evidence in self.evidence.items()
        ]

    def _typed(self, header: str, mark: str, cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell if not isinstance(cell, list) else [item for item in cell if not isinstance(item, dict | list)]
        if self.evidence[header].has_codes and cell.isdigit():
            return cell
        try:
            return attributes.from_cell(cell.strip(), mark)
        except Ambiguous as doubt:
            raise Ambiguous(f"{header}: {doubt}") from None

    def _attribute_names(self, headers: list[str]) -> dict[str, str]:
        """A header as it is written, unless the catalog has that attribute in another spelling."""
        stored = attributes.names_in(self.shape.name)
        written = {header: header.removeprefix("attributes.")[:200] for header in headers}
        free = {squeezed(name): name for name in sorted(stored - set(written.values()))}
        return {
            header: name if name in stored else free.pop(squeezed(name), name)
            for header, name in written.items()
            if name.strip()
        }

    def _spelling(self, column: Column, evidence: Evidence, unit: str) -> Spelling:
        if isinstance(column, Moment):
            everywhere = (other.day_orders for other in self.evidence.values())
            return Spelling(dates=self.options.dates or _only(evidence.day_orders or _union(everywhere)))
        if not isinstance(column, Number):
            return POINT
        mark = self._decimal_mark(evidence)
        # Prices like 250.000 often sit beside coordinates like 48.85, so other columns never prove thousandths.
        proven = self.options.decimal or evidence.decimal_marks or isinstance(column, Degrees)
        if mark and not proven and any(mark in value for value in evidence.examples if isinstance(value, str)):
            mark = ""
        return Spelling(decimal=mark, unit=_factor(column, self.options.units.get(column.name, unit)))

    def _decimal_mark(self, evidence: Evidence) -> str:
        if self.options.decimal:
            return DECIMAL_MARKS[self.options.decimal]
        return _only(evidence.decimal_marks or _union(other.decimal_marks for other in self.evidence.values()))


def _union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)


def _only(found: set[str]) -> str:
    return next(iter(found)) if len(found) == 1 else ""


def _factor(column: Column, unit: str) -> float | None:
    if not unit:
        return None
    try:
        factor = column.units.get(plain(unit)) or float(unit)
    except ValueError:
        factor = 0
    if not 0 < factor < math.inf:
        names = ", ".join(list(column.units)[:12])
        raise Stopped(f"{unit!r} is not a unit of {column.name}. Give a factor, or one of: {names}.")
    return factor
