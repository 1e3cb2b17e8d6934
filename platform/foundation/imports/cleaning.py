"""Check one row, whether it comes from a file, the API or code."""

from collections.abc import Callable, Mapping
from typing import Any

from foundation.imports import attributes
from foundation.imports.columns import POINT, as_text
from foundation.imports.reports import Ambiguous, Invalid
from foundation.imports.targets import Target


def clean(
    target: Target,
    row: dict[str, Any],
    readers: Mapping[str, Callable[[Any], Any]] | None = None,
    warn: Callable[[str], None] | None = None,
) -> dict[str, Any]:
    """The values of a row, by model field, or `Invalid`. With `warn`, a bad minor value only counts as unknown."""
    values: dict[str, Any] = {}
    errors: dict[str, str] = {}
    for name, value in row.items():
        column = target.by_name.get(name)
        if column is None:
            if name != "attributes":
                errors[name] = "is not a column; other values go under attributes"
            continue
        try:
            known = None if value in (None, "") else readers[name](value) if readers else column.read(value, POINT)
        except Ambiguous as doubt:
            if readers:
                raise Ambiguous(f"{name}: {doubt}") from None
            errors[name] = "may have the day or the month first; write it as 2024-12-31"
            continue
        except ValueError as cause:
            if not (column.minor and warn):
                errors[name] = str(cause)
                continue
            warn(f"{name}: {cause}, and is left out")
            known = None
        values[column.stored_as] = target.unknown[column.stored_as] if known is None else known

    if values.get("latitude") == 0 and values.get("longitude") == 0:  # how many exports say "no position"
        values["latitude"] = values["longitude"] = None
    paired = ("latitude", "longitude")
    if ("latitude" in values or "longitude" in values) and errors.keys().isdisjoint(paired):
        missing = [name for name in paired if values.setdefault(name, None) is None]
        if len(missing) == 1:
            errors[missing[0]] = "is missing, and a position needs both latitude and longitude"
    for column in target.required:
        if values.get(column.stored_as) in (None, ""):
            errors.setdefault(column.name, "is missing")
    values["attributes"] = _attributes(row.get("attributes"), errors)
    if errors:
        raise Invalid(errors)
    target.complete_row(values, row)
    return values


def _attributes(given: Any, errors: dict[str, str]) -> dict[str, Any]:
    """A value of None stays in, and later removes the stored one."""
    if given is None:
        return {}
    if not isinstance(given, dict) or len(given) > attributes.MAX_ATTRIBUTES:
        errors["attributes"] = f"must be an object with up to {attributes.MAX_ATTRIBUTES} names"
        return {}
    kept = {}
    for name, value in given.items():
        try:
            kept[as_text(name, 200)] = attributes.checked(value)
        except ValueError as cause:
            errors[f"attributes.{name}"] = str(cause)
    if "" in kept:
        errors["attributes"] = "has a value without a name"
    return kept
