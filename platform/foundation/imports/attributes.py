"""Values of the columns beyond the fixed ones."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from numbers import Real
from typing import Any

import orjson

from foundation.imports.columns import BLANKS, MAX_ITEMS, as_text
from foundation.imports.numbers import SIGNS, read_amount, readings
from foundation.models import Attribute

MAX_ATTRIBUTES = 450
CODE = re.compile(r"0\d+|\d{16,}")
"""Digits that a number would not keep."""
NOT_A_QUANTITY = re.compile(r"[+0]\d|\d{16}|\d+[eE]\d|\d{3} \d{3} \d{3}$")
WHOLE = re.compile(r"-?[1-9][0-9]{0,14}|0")
TRUTHS = {"true": True, "false": False}


def from_cell(cell: str, decimal: str) -> Any:
    """What a cell of text holds: a number, a truth value, a list, text or nothing."""
    if WHOLE.fullmatch(cell):
        return int(cell)
    lower = cell.lower()
    if lower in BLANKS or cell == "NA":
        return None
    if lower in TRUTHS:
        return TRUTHS[lower]
    if cell[0] == "'" and needs_apostrophe(cell):
        return cell[1:]  # the spreadsheets' way to say that it is text
    if cell[0] == "[":
        try:
            return checked(orjson.loads(cell))
        except ValueError:
            return cell
    if not NOT_A_QUANTITY.match(cell):
        values, affix = readings(cell)
        if values and (not affix or affix in SIGNS):
            return read_amount(cell, decimal).number
    return cell


def needs_apostrophe(text: str) -> bool:
    """Whether this text, in a cell, would be taken for something else."""
    bare = text.lstrip("'")
    return bare.isdigit() or not isinstance(from_cell(bare, "."), str)


def checked(value: Any, *, nested: bool = False) -> Any:
    """The value as it is stored, or None for unknown."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return as_text(value) or None
    if type(value) is int and abs(value) < 1e15:
        return value
    if isinstance(value, int | float | Real | Decimal):
        if abs(number := float(str(value))) < 1e15:
            return number if number % 1 else int(number)
        return str(value) if math.isfinite(number) else None  # so many digits are a code, not a quantity
    if isinstance(value, list | tuple) and not nested and len(value) <= MAX_ITEMS:
        return [kept for item in value if (kept := checked(item, nested=True)) is not None] or None
    raise ValueError(f"must be text, a number, true, false, or a list of up to {MAX_ITEMS} of those")


def names_in(catalog: str) -> set[str]:
    return set(Attribute.objects.filter(catalog=catalog).values_list("name", flat=True))


def register(catalog: str, names: Iterable[str]) -> None:
    new = [Attribute(catalog=catalog, name=name) for name in sorted(set(names) - names_in(catalog))]
    Attribute.objects.bulk_create(new, ignore_conflicts=True)
