from collections.abc import Iterator, Mapping
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from django_stubs_ext import StrOrPromise
from unfold.admin import ModelAdmin
from unfold.decorators import display

from foundation.admin.permissions import NeverAdded
from recommender import subjects, versions
from recommender.models import ModelVersion, TrainingRun

COLOURS = {"running": "info", "done": "success", "declined": "warning", "failed": "danger"}
LABELS = {
    "recall@20": _("Recall@20, %"),
    "mrr@20": _("MRR@20, %"),
    "count": _("prices tested"),
    "median_error": _("median error, %"),
    "in_range": _("in range, %"),
    **{name: name.upper() for name in ("cod", "prd", "prb")},
}


def overview() -> list[dict[str, Any]]:
    """For each subject: the models that are kept, and the run that is under way."""
    kept = list(ModelVersion.objects.filter(complete=True).select_related("run"))
    unfinished = list(TrainingRun.objects.filter(finished_at=None).order_by("id"))
    return [
        {
            "name": name,
            "versions": [version for version in kept if version.subject == name],
            "run": next((run for run in unfinished if run.subject == name), None),
        }
        for name in subjects.registered
    ]


def figures(metrics: Mapping[str, Any], heading: str = "") -> Iterator[tuple[str, list[tuple[Any, Any]]]]:
    """Under their headings: prices have a set for each market."""
    groups = {name: value for name, value in metrics.items() if isinstance(value, dict)}
    if own := [(LABELS.get(name, name.replace("_", " ")), metrics[name]) for name in metrics if name not in groups]:
        yield heading, own
    for name, group in groups.items():
        if name != "against":
            yield from figures(group, name)


def matches(metrics: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """What the new model had to beat. Prices have these for each market."""
    for name, value in metrics.items():
        if name == "against":
            yield from ((prefix + rival, match) for rival, match in value.items())
        elif isinstance(value, dict):
            yield from matches(value, f"{name}: ")


@admin.register(TrainingRun)
class TrainingRunAdmin(NeverAdded, ModelAdmin):
    list_display = ["__str__", "outcome", "created_at", "duration", "message"]
    list_filter = ["subject", "state"]
    list_before_template = "admin/console/training.html"
    list_per_page = 25

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        state = overview()
        busy = any(subject["run"] for subject in state)
        context = {"subjects": state, "busy": busy, "may_train": self.has_change_permission(request)}
        return super().changelist_view(request, context)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (run := self.get_object(request, object_id)):
            raise Http404
        context = self.admin_site.each_context(request) | {
            "opts": self.opts,
            "original": run,
            "title": str(run),
            "run": run,
            "colour": COLOURS.get(run.state),
            "duration": self.duration(run),
            "figures": list(figures(run.metrics)),
            "matches": list(matches(run.metrics)),
        }
        return TemplateResponse(request, "admin/console/run.html", context)

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("retrain/<slug:subject>/", guarded(self.retrain), name="recommender_trainingrun_retrain"),
            path("switch/<int:pk>/", guarded(self.switch), name="recommender_trainingrun_switch"),
            *super().get_urls(),
        ]

    @method_decorator(require_POST)
    def retrain(self, request: HttpRequest, subject: str) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        if subject not in subjects.registered:
            raise Http404
        self.log_addition(request, subjects.queue(subject), str(_("Asked for a run.")))
        return redirect("admin:recommender_trainingrun_changelist")

    @method_decorator(require_POST)
    def switch(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        try:
            versions.switch_to(version := ModelVersion.objects.get(pk=pk))
        except ModelVersion.DoesNotExist:
            messages.error(request, _("That model is no longer kept, so nothing was changed."))
        else:
            self.log_change(request, version, str(_("Made it live.")))
            messages.success(request, _("Model %s is live.") % version)
        return redirect("admin:recommender_trainingrun_changelist")

    @display(description=_("state"), label=COLOURS)
    def outcome(self, run: TrainingRun) -> tuple[str, StrOrPromise]:
        return run.state, run.get_state_display()

    @display(description=_("took"))
    def duration(self, run: TrainingRun) -> str:
        if not (run.started_at and run.finished_at):
            return "–"
        minutes, seconds = divmod(round((run.finished_at - run.started_at).total_seconds()), 60)
        return f"{minutes}\u00a0min\u00a0{seconds}\u00a0s" if minutes else f"{seconds}\u00a0s"
