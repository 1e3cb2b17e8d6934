"""What the admin pages of listings, sales and places have in common."""

import secrets
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from unfold.admin import ModelAdmin
from unfold.decorators import display
from unfold.widgets import UnfoldAdminTextareaWidget

from foundation.admin.fields import LinesField
from foundation.admin.record_forms import RecordForm
from foundation.imports import attributes
from foundation.imports.edits import note_edits, set_status
from foundation.imports.export import csv_text
from foundation.imports.targets import target_of
from foundation.models import Offered, Record
from foundation.templatetags.site import web_addresses
from foundation.words import query_for

PHOTOS = (_("Photos"), {"fields": ["photos", "uploads", "photo_address"]})
POSITION = ["position", ("latitude", "longitude")]


class Lacking(admin.SimpleListFilter):
    title = _("what is missing")
    parameter_name = "lacks"
    LACKS = {
        "photos": (_("Photos"), Q(photos=[])),
        "position": (_("Position"), Q(latitude=None)),
        "description": (_("Description"), Q(description="")),
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(name, label) for name, (label, _test) in self.LACKS.items()]

    def queryset(self, request: HttpRequest, records: QuerySet[Any]) -> QuerySet[Any]:
        lack = self.LACKS.get(self.value() or "")
        return records.filter(lack[1]) if lack else records


class RecordAdmin(ModelAdmin):
    form = RecordForm
    formfield_overrides = {
        ArrayField: {"form_class": LinesField},
        models.URLField: {"assume_scheme": "https"},
        models.TextField: {"widget": UnfoldAdminTextareaWidget({"rows": 5})},
        models.JSONField: {"widget": UnfoldAdminTextareaWidget({"rows": 3})},
    }
    actions = ["export_csv", "follow_feed", "delete_selected"]
    ordering = ["-pk"]
    list_per_page = 25
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    warn_unsaved_form = True

    def get_readonly_fields(self, request: HttpRequest, obj: Record | None = None) -> list[str]:
        # Clicks, links and feeds know a record by its id.
        return ["position", "origin", *(["key"] if obj else [])]

    def get_fieldsets(self, request: HttpRequest, obj: Record | None = None) -> Any:
        """A reader has no use for the inputs that add photos."""
        if not obj or self.has_change_permission(request, obj):
            return self.fieldsets
        return [(PHOTOS[0], {"fields": ["photos"]}) if each is PHOTOS else each for each in self.fieldsets]

    def save_model(self, request: HttpRequest, obj: Record, form: Any, change: bool) -> None:
        obj.key = obj.key or secrets.token_hex(5)
        attributes.register(target_of(self.model).name, obj.attributes)
        if change:
            note_edits(obj)
        super().save_model(request, obj, form, change)

    @display(description=_("Map"))
    def position(self, record: Record) -> str:
        """Without a position of its own, the map opens where the latest record is."""
        placed = None if None in (record.latitude, record.longitude) else record
        positioned = self.model._default_manager.filter(latitude__isnull=False, longitude__isnull=False)
        near: Any = placed or positioned.only("latitude", "longitude").last()
        centre = near and [round(degrees, 6 if placed else 1) for degrees in (near.latitude, near.longitude)]
        context = {"centre": centre, "zoom": 15 if placed else 11, "form": f"{self.opts.model_name}_form"}
        return render_to_string("admin/console/widgets/position.html", context)

    @display(description=_("Origin"))
    def origin(self, record: Record) -> str:
        origin = str(record.partner or record.source or _("Entered by hand"))
        if record.edited_fields and (record.source or record.partner):
            return _("%(origin)s. Edited by hand, so imports leave these as they are: %(fields)s.") % {
                "origin": origin,
                "fields": ", ".join(record.edited_fields),
            }
        return origin

    @admin.action(description=_("Export as CSV"), permissions=["view"])
    def export_csv(self, request: HttpRequest, records: QuerySet[Any]) -> StreamingHttpResponse:
        target = target_of(self.model)
        headers = {"Content-Disposition": f'attachment; filename="{target.name}.csv"'}
        return StreamingHttpResponse(csv_text(target, records), content_type="text/csv; charset=utf-8", headers=headers)

    @admin.action(description=_("Let imports overwrite edits made by hand"), permissions=["change"])
    def follow_feed(self, request: HttpRequest, records: QuerySet[Any]) -> None:
        count = records.exclude(edited_fields=[]).update(edited_fields=[])
        messages.success(request, _("Records that follow their source again: %(count)d.") % {"count": count})

    @admin.action(description=_("Delete…"), permissions=["delete"])
    def delete_selected(self, request: HttpRequest, records: QuerySet[Any]) -> HttpResponse | None:
        """In place of Django's, which lists every record and cannot take over a thousand."""
        if "confirmed" not in request.POST:
            return self.confirm(request, records, _("Delete"), _("This cannot be undone. A feed may add them again."))
        deleted = self.model._default_manager.filter(pk__in=records.values("pk")).only("pk").delete()[1]
        self.report(request, deleted.get(self.opts.label, 0), _("Deleted: %s."))
        return None

    def confirm(
        self, request: HttpRequest, records: QuerySet[Any], verb: StrOrPromise, note: StrOrPromise, form: Any = None
    ) -> HttpResponse:
        """A page that posts the same action and selection again, with `confirmed` and the form's values."""
        names = ("action", "select_across", ACTION_CHECKBOX_NAME)
        context = self.admin_site.each_context(request) | {
            "opts": self.opts,
            "title": verb,
            "selection": self.counted(records.count()),
            "examples": records[:5],
            "note": note,
            "form": form or forms.Form(),
            "posted": [(name, value) for name in names for value in request.POST.getlist(name)],
        }
        return TemplateResponse(request, "admin/console/confirm.html", context)

    def counted(self, count: int) -> str:
        return f"{count:,} {self.opts.verbose_name if count == 1 else self.opts.verbose_name_plural}"

    def report(self, request: HttpRequest, count: int, sentence: StrOrPromise) -> None:
        messages.success(request, sentence % self.counted(count))


class OfferedAdmin(RecordAdmin):
    """For records that visitors browse, which have a status and an index of their words."""

    actions = ["publish", "withdraw", *RecordAdmin.actions]
    search_fields = ["address"]  # tried only when the indexes find nothing: a hidden address is not among the words

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("words")

    def exact_matches(self, term: str) -> Q:
        return Q(key=term)

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        if not (term := search_term.strip()):
            return queryset, False
        for test in (self.exact_matches(term), Q(words=words) if (words := query_for(term)) else None):
            if test and (found := queryset.filter(test)).exists():
                return found, False
        return super().get_search_results(request, queryset, term)

    def view_on_site(self, record: Any) -> str | None:
        return record.get_absolute_url() if record.is_live else None

    @display(description=_("photo"))
    def photo(self, record: Any) -> str:
        if addresses := web_addresses(record.photos):
            return format_html('<img class="thumbnail" src="{}" alt="" loading="lazy">', addresses[0])
        return "–"

    @display(
        description=_("status"), ordering="status", label={"live": "success", "expired": "warning", "sold": "info"}
    )
    def state(self, record: Offered) -> tuple[str, StrOrPromise]:
        if record.status == Offered.Status.LIVE and not record.is_live:
            return "expired", _("Expired")
        return record.status, Offered.Status(record.status).label

    @admin.action(description=_("Publish"), permissions=["change"])
    def publish(self, request: HttpRequest, records: QuerySet[Any]) -> None:
        expired = records.filter(expires_at__lte=timezone.now()).count()
        self.report(request, set_status(records, Offered.Status.LIVE), _("Published: %s."))
        if expired:
            messages.warning(request, _("Still hidden, because of an expiry date: %s.") % self.counted(expired))

    @admin.action(description=_("Withdraw"), permissions=["change"])
    def withdraw(self, request: HttpRequest, records: QuerySet[Any]) -> None:
        self.report(request, set_status(records, Offered.Status.WITHDRAWN), _("Withdrawn: %s."))
