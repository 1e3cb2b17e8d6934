"""Keep the operator's edits from being undone by the next import."""

from datetime import datetime
from typing import Any

from django.contrib import admin, messages
from django.db.models import F, Func, QuerySet, Value
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from foundation.imports.export import csv_text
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
    if (getattr(stored, "status", ""), getattr(record, "status", "")) == ("withdrawn", "live"):
        edited.discard("status")  # or the feed could never again say that the home is sold
    record.edited_fields = sorted(edited)


def set_status(records: QuerySet[Any], status: str) -> int:
    """For bulk actions. Imports leave a status other than live as it is."""
    edited = Func(F("edited_fields"), Value("status"), function="array_remove")
    if status != "live":
        edited = Func(edited, Value("status"), function="array_append")
    return records.update(status=status, edited_fields=edited)


def set_by_hand(records: QuerySet[Any], name: str, value: Any) -> int:
    """For bulk actions on any other field."""
    others = Func(F("edited_fields"), Value(name), function="array_remove")
    return records.update(**{name: value}, edited_fields=Func(others, Value(name), function="array_append"))


def _as_shown(value: Any) -> Any:
    """A form gives back other line ends, and no microseconds."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n").strip()
    return value.replace(microsecond=0) if isinstance(value, datetime) else value


class ImportedAdmin(ModelAdmin):
    """The base of a catalog's admin: edits survive imports, and a selection can be exported."""

    actions = ["export_csv", "follow_feed"]

    def save_model(self, request: HttpRequest, obj: Record, form: Any, change: bool) -> None:
        if change:
            note_edits(obj)
        super().save_model(request, obj, form, change)

    @admin.action(description=_("Export as CSV"), permissions=["view"])
    def export_csv(self, request: HttpRequest, records: QuerySet[Any]) -> StreamingHttpResponse:
        target = target_of(self.model)
        headers = {"Content-Disposition": f'attachment; filename="{target.name}.csv"'}
        return StreamingHttpResponse(csv_text(target, records), content_type="text/csv; charset=utf-8", headers=headers)

    @admin.action(description=_("Let imports overwrite edits made by hand"), permissions=["change"])
    def follow_feed(self, request: HttpRequest, records: QuerySet[Any]) -> None:
        count = records.exclude(edited_fields=[]).update(edited_fields=[])
        messages.success(request, _("Records that follow their source again: %(count)d.") % {"count": count})
