"""Upsert rows that are already in our columns: the API's, and generated ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from foundation.imports.attributes import MAX_ATTRIBUTES, names_in
from foundation.imports.cleaning import clean
from foundation.imports.reports import Invalid
from foundation.imports.staging import Changes, staged
from foundation.imports.targets import Target
from foundation.models import Partner


@dataclass(slots=True)
class Result:
    key: str | None
    outcome: str
    """One of created, updated, unchanged, refused (the row is invalid) and forbidden (the record is another's)."""
    errors: dict[str, str] = field(default_factory=dict)
    """Causes by column."""


def upsert(
    target: Target, rows: Iterable[dict[str, Any]], *, partner: Partner | None = None, replace: bool = False
) -> list[Result]:
    """Store the valid rows in one transaction, and return a result for each row, in order.

    A row has the target's columns, and further values under "attributes". What it leaves out stays as it is,
    unless `replace` is set; None clears a value. A partner owns what it creates, and can change nothing else.
    """
    changes = Changes(target, partner=partner.pk if partner else None, replace=replace)
    results: list[Result] = []

    def valid_rows() -> Iterator[str]:
        keys, names = set(), names_in(target.name)
        for index, row in enumerate(rows):
            try:
                values = clean(target, row)
                if values["key"] in keys:
                    raise Invalid({"id": "comes twice in this batch"})
                if new := values["attributes"].keys() - names:
                    if len(names) + len(new) > MAX_ATTRIBUTES:
                        raise Invalid({"attributes": f"would give the catalog more than {MAX_ATTRIBUTES} names"})
                    names |= new
            except Invalid as invalid:
                results.append(
                    Result(key if isinstance(key := row.get("id"), str) else None, "refused", invalid.errors)
                )
                continue
            keys.add(values["key"])
            results.append(Result(values["key"], "unchanged"))
            yield changes.row(index, values)

    with staged(Changes.COLUMNS, valid_rows()) as cursor, transaction.atomic():
        changes.compare(cursor)
        changes.apply(cursor)
    for index, outcome in changes.outcomes:
        results[index].outcome = outcome
        if outcome == "forbidden":
            results[index].errors["id"] = "is the id of a record that is not yours"
    return results
