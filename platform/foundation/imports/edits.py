"""Keep the operator's edits from being undone by the next import."""

from datetime import datetime
from typing import Any

from django.db.models import F, Func, QuerySet, Value

from foundation.imports.targets import target_of
from foundation.models import Record


def note_edits(record: Record) -> None:
    """Call before saving a stored record that the operator has changed."""
    stored = type(record)._default_manager.get(pk=record.pk)
    fields = [column.stored_as for column in target_of(type(record)).columns if column.stored_as != "key"]
    edited = set(stored.edited_fields)
    edited.update(name for name in fields if _as_shown(getattr(stored, name)) != _as_shown(getattr(record, name)))
    edited.update(
        f"attributes.{name}"
        for name in stored.attributes.keys() | record.attributes.keys()
        if _as_shown(stored.attributes.get(name)) != _as_shown(record.attributes.get(name))
    )
    if edited & {"latitude", "longitude"}:
        edited |= {"latitude", "longitude"}
    before, after = getattr(stored, "status", ""), getattr(record, "status", "")
    if before != after == "live" and (before == "withdrawn" or "status" in stored.edited_fields):
        edited.discard("status")  # or the feed could never again say that the home is sold
    record.edited_fields = sorted(edited)


def set_status(records: QuerySet[Any], status: str) -> int:
    """For bulk actions. Imports leave a status other than live as it is."""
    if status != "live":
        return set_by_hand(records, "status", status)
    return records.update(status=status, edited_fields=_edited_without("status"))


def set_by_hand(records: QuerySet[Any], name: str, value: Any) -> int:
    """For bulk actions on any other field."""
    edited = Func(_edited_without(name), Value(name), function="array_append")
    return records.update(**{name: value}, edited_fields=edited)


def _edited_without(name: str) -> Func:
    return Func(F("edited_fields"), Value(name), function="array_remove")


def _as_shown(value: Any) -> Any:
    """A form gives back other line ends, and no microseconds."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n").strip()
    return value.replace(microsecond=0) if isinstance(value, datetime) else value
