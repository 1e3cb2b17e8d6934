"""Import a file into a catalog: all of its valid rows, or nothing."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import orjson
from django.db import transaction

from foundation.imports import missing
from foundation.imports.cleaning import clean
from foundation.imports.mapping import Mapping
from foundation.imports.options import Options
from foundation.imports.reports import Ambiguous, Invalid, Report, Stopped
from foundation.imports.staging import Changes, refresh_statistics, staged
from foundation.imports.survey import Survey, surveyed
from foundation.imports.targets import Target
from foundation.imports.translations import keep_other_texts
from foundation.models import Attribute, Source

UNNAMED_SOURCE = "(file)"


def import_file(
    target: Target,
    path: Path,
    report: Report,
    options: Options | None = None,
    *,
    source: str = "",
    complete: bool = False,
    allow_shrink: bool = False,
    dry_run: bool = False,
) -> None:
    """Fill in `report`, or raise `Stopped`. A named source remembers its options, and prefixes its ids."""
    options = options or Options()
    origin = source or UNNAMED_SOURCE
    changes = Changes(target, source=origin)
    with surveyed(path, target, options, report) as survey:
        mapping = Mapping(target, survey, options)
        report.preview = mapping.describe()
        mapping.check(but="id")
        rows = CleanRows(target, mapping, report, prefix=source and f"{source}:")
        staging = staged(Changes.COLUMNS, (changes.row(line, values) for line, values in rows.of(survey)))
        with staging as cursor, transaction.atomic():
            keep_other_texts(cursor, changes, mapping)
            report.counts += changes.compare(cursor)
            # The same id by chance would put this file's private columns in a record that a partner can read.
            del report.counts["forbidden"]
            for line in (line for line, outcome in changes.outcomes if outcome == "forbidden"):
                report.add(line, "refused", "id: is that of a partner's record, which a file cannot change")
            if not changes.outcomes:
                raise Stopped("No row of the file can be loaded.")
            gone = missing.find(target, origin, rows.keys, report, allow_shrink or dry_run) if complete else []
            if dry_run:
                return
            for name in changes.names.intersection(report.credits):
                shown = {"public": True, "used_by_models": False}
                Attribute.objects.get_or_create(catalog=target.name, name=name, defaults=shown)
            changes.apply(cursor)
            missing.remove(target, gone)
            if source:
                Source.objects.update_or_create(catalog=target.name, name=source, defaults={"options": asdict(options)})
    refresh_statistics(changes.table, report.counts["created"])


class CleanRows:
    def __init__(self, target: Target, mapping: Mapping, report: Report, prefix: str) -> None:
        self.target, self.mapping, self.report, self.prefix = target, mapping, report, prefix
        self.keys = {prefix + key for key in report.possible_ids}
        """Of refused rows too: a record with a typing error has not left its feed."""
        self.lines: dict[str, int] = {}
        self.twins: Counter[str] = Counter()
        self.has_ids = mapping.has("id")
        if not self.has_ids:
            report.notes.append("The file has no ids, so they are made from the rows: a changed row is a new record.")

    def of(self, survey: Survey) -> Iterator[tuple[int, dict[str, Any]]]:
        for line, cells in survey.rows(self.report):
            try:
                yield line, self._values(line, cells)
            except Invalid as invalid:
                self.report.add(line, "refused", invalid)
            except Ambiguous as doubt:
                raise Stopped(f"Line {line}, {doubt}.") from None

    def _values(self, line: int, cells: dict[str, Any]) -> dict[str, Any]:
        row = self.mapping.apply(cells)
        given = row.setdefault("id", "unset")
        try:
            values = clean(self.target, row, self.mapping.readers, partial(self.report.add, line, "warning"))
        except Invalid:
            self.keys.add(self.prefix + str(given).strip().removesuffix(".0"))
            raise
        key = values["key"] = self.prefix + (values["key"] if self.has_ids else self._made_id(values))
        if len(key) > self.target.by_name["id"].limit:
            raise Invalid({"id": "is too long with the source's name before it"})
        if key in self.lines:
            raise Invalid({"id": f"{key!r} is already on line {self.lines[key]}"})
        self.keys.add(key)
        self.lines[key] = line
        return values

    def _made_id(self, values: dict[str, Any]) -> str:
        known = {name: value for name, value in values.items() if value != self.target.unknown[name]}
        known["attributes"] = sorted(str(value) for value in values["attributes"].values() if value is not None)
        digest = hashlib.sha256(orjson.dumps(known, option=orjson.OPT_SORT_KEYS)).hexdigest()[:14]
        self.twins[digest] += 1
        return digest if self.twins[digest] == 1 else f"{digest}-{self.twins[digest]}"
