from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet, URLField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import action, display

from foundation.admin.import_forms import MappingForm, SourceForm, UploadForm
from foundation.imports import runs
from foundation.imports.files import MEGABYTE
from foundation.imports.reports import totals
from foundation.imports.targets import all_targets
from foundation.models import ImportRun, Source

COUNTS = {
    "created": _("Created"),
    "updated": _("Updated"),
    "unchanged": _("Unchanged"),
    "refused": _("Refused"),
    "archived": _("Archived"),
    "deleted": _("Deleted"),
    "skipped": _("Skipped"),
}
OUTCOMES = {
    "working": _("Working"),
    "held": _("Held for review"),
    "stopped": _("Not applied"),
    "checked": _("Ready to import"),
    "imported": _("Imported"),
}
COLOURS = {"working": "info", "held": "warning", "stopped": "danger", "checked": "info", "imported": "success"}


def outcome_of(run: ImportRun) -> str:
    if not run.finished_at:
        return "working"
    if run.state != run.State.DONE:
        return "held" if run.held else "stopped"
    return "checked" if run.dry_run else "imported"


def catalogs_of(request: Any, action: str = "change") -> set[str]:
    """An import changes records, so it takes the permission to change them."""
    return {
        name
        for name, target in all_targets().items()
        if request.user.has_perm(f"{target.model._meta.app_label}.{action}_{target.model._meta.model_name}")
    }


class PerCatalogAdmin(ModelAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(catalog__in=catalogs_of(request))

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        form.allowed = catalogs_of(request)
        return form


@admin.register(Source)
class SourceAdmin(PerCatalogAdmin):
    form = SourceForm
    list_display = ["name", "catalog", "every_hours", "complete", "last_import"]
    formfield_overrides = {URLField: {"assume_scheme": "https"}}
    actions_detail = ["fetch_and_preview"]

    def get_readonly_fields(self, request: HttpRequest, obj: Source | None = None) -> list[str]:
        return ["catalog", "name", "mapping", "last_import"] if obj else []  # the name is in its records' ids

    @display(description=_("mapping"))
    def mapping(self, source: Source) -> str:
        lines = []
        for name, value in source.options.items():
            pairs = value.items() if isinstance(value, dict) else [(name, value)]
            lines += [pair for pair in pairs if pair[1]]
        return format_html_join("", "<div>{} → {}</div>", lines) or str(_("Set it in the preview of an import."))

    @display(description=_("last import"))
    def last_import(self, source: Source) -> str:
        if not (run := source.runs.defer("findings", "problems_csv").first()):
            return "–"
        address = reverse("admin:foundation_importrun_change", args=[run.pk])
        return format_html('<a href="{}" class="underline">{}</a>', address, OUTCOMES[outcome_of(run)])

    @action(
        description=_("Fetch and preview"),
        permissions=["change"],
        dialog={"title": _("Fetch the feed now?"), "description": _("You will see a preview before anything changes.")},
    )
    def fetch_and_preview(self, request: HttpRequest, form: Any, object_id: str) -> HttpResponse:
        source = get_object_or_404(self.get_queryset(request), pk=object_id)
        if source.url:
            address = reverse("admin:foundation_importrun_change", args=[runs.fetch(source, dry_run=True).pk])
        else:
            messages.error(request, _("Save a feed address first."))
            address = reverse("admin:foundation_source_change", args=[source.pk])
        return HttpResponse(headers={"HX-Redirect": address})


@admin.register(ImportRun)
class ImportRunAdmin(PerCatalogAdmin):
    form = UploadForm
    list_display = ["name", "catalog", "outcome", "message", "created_at"]
    list_filter = ["catalog", "source", "held"]
    list_select_related = ["source"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ImportRun]:
        return super().get_queryset(request).defer("problems_csv")

    @display(description=_("file"))
    def name(self, run: ImportRun) -> str:
        return str(run)

    @display(description=_("outcome"), label=COLOURS)
    def outcome(self, run: ImportRun) -> tuple[str, Any]:
        return outcome_of(run), OUTCOMES[outcome_of(run)]

    def save_model(self, request: HttpRequest, obj: ImportRun, form: Any, change: bool) -> None:
        file = form.cleaned_data["file"]
        obj.file_name, obj.options = file.name, obj.source.options if obj.source else {}
        runs.queue(obj)
        runs.store(obj, iter(lambda: file.read(MEGABYTE), b""))

    def response_add(self, request: HttpRequest, obj: ImportRun, post_url_continue: str | None = None) -> HttpResponse:
        return redirect("admin:foundation_importrun_change", obj.pk)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context |= {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        download = self.admin_site.admin_view(self.problems)
        return [path("<int:pk>/problems.csv", download, name="foundation_importrun_problems"), *super().get_urls()]

    def problems(self, request: HttpRequest, pk: int) -> HttpResponse:
        run = self.visible_run(request, str(pk))
        headers = {"Content-Disposition": f'attachment; filename="problems-{pk}.csv"'}
        return HttpResponse("\ufeff" + run.problems_csv, content_type="text/csv; charset=utf-8", headers=headers)

    def visible_run(self, request: HttpRequest, object_id: str) -> ImportRun:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return get_object_or_404(self.get_queryset(request), pk=object_id if object_id.isdecimal() else 0)

    @transaction.atomic
    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        run = self.visible_run(request, object_id)
        outcome, counts = outcome_of(run), totals(run.findings.get("counts", {}))
        is_open = outcome not in ("working", "imported") and self.has_add_permission(request) and run.parts.exists()
        form = MappingForm(run, request.POST if request.method == "POST" and is_open else None)
        if form.is_valid():
            # What is imported is always what was last shown.
            run.dry_run = "apply" not in request.POST or form.has_changed() or outcome == "stopped"
            run.options, run.allow_shrink = form.options(), not run.dry_run and run.findings["shrinks"]
            if run.allow_shrink and "deleted" in counts and run.catalog not in catalogs_of(request, "delete"):
                raise PermissionDenied
            runs.queue(run)
            return redirect(request.path)
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "original": run,
            "title": str(run),
            "run": run,
            "outcome": outcome,
            "outcome_label": OUTCOMES[outcome],
            "colour": COLOURS[outcome],
            "percent": round(100 * run.progress),
            "counts": [(COUNTS[name], count) for name, count in counts.items()],
            "form": form if is_open else None,
        }
        headers = {"Refresh": "2"} if outcome == "working" else {}
        return TemplateResponse(request, "admin/foundation/import_run.html", context, headers=headers)
