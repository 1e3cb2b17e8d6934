"""The relevance of each context factor to each class, as one grid with a preview and a history."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminSelectWidget

from recommender.learning.queries import Context
from recommender.serving import Ask, recommend
from tourism.catalog import NOW
from tourism.context import area, clock, weather
from tourism.models import RelevanceEdit
from tourism.ontology import relevance, store
from tourism.ontology.graph import DAY_PARTS, DAYS, FACTORS, WEATHERS, Node

LABELS = {
    "cloudless": _("Dry"),
    "rainy": _("Rain"),
    "snowy": _("Snow"),
    "early_morning": _("Early morning"),
    "morning": _("Morning"),
    "afternoon": _("Afternoon"),
    "night": _("Night"),
    "workday": _("Workday"),
    "weekend": _("Weekend"),
}
PREVIEW_LENGTH, EDITS_A_PAGE = 8, 10


class GridForm(forms.Form):
    """Each cell carries the value that it was drawn with, so saving leaves a colleague's other edits alone."""

    def __init__(self, data: Mapping[str, Any] | None, linking: str, editable: bool) -> None:
        super().__init__(data)
        ontology = store.current()
        self.nodes = [node for node in ontology.nodes.values() if node.relevance or node.name == linking]
        self.nodes.sort(key=lambda node: (bool(node.relevance), node.kind, node.label))
        for node in self.nodes:
            inherited = ontology.relevance[ontology.number[node.name]].round(3).tolist()
            for factor, value in zip(FACTORS, inherited, strict=True):
                self.fields[f"{node.name}.{factor}"] = forms.FloatField(
                    label=f"{node.label}, {LABELS[factor]}",
                    min_value=0,
                    max_value=2,
                    required=False,
                    disabled=not editable,
                    initial=node.relevance.get(factor) if node.relevance else value,
                    show_hidden_initial=True,
                    widget=forms.NumberInput({"aria-label": f"{node.label}, {LABELS[factor]}"}),
                )

    def rows(self) -> list[tuple[Node, list[forms.BoundField]]]:
        return [(node, [self[f"{node.name}.{factor}"] for factor in FACTORS]) for node in self.nodes]

    def cells(self) -> relevance.Cells:
        """What was changed, and the whole row of a class that is being linked."""
        return {
            (node.name, factor): self.cleaned_data[name]
            for node in self.nodes
            for factor in FACTORS
            if (name := f"{node.name}.{factor}") in self.data and (name in self.changed_data or not node.relevance)
        }


def choice(label: Any, factors: tuple[str, ...]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[(f, LABELS[f]) for f in factors], widget=UnfoldAdminSelectWidget)


class PreviewForm(forms.Form):
    DEFAULTS = {"weather": "rainy", "day_part": "afternoon", "day": "workday"}

    weather = choice(_("Weather"), WEATHERS)
    day_part = choice(_("Time of day"), DAY_PARTS)
    day = choice(_("Day"), DAYS)

    def top_places(self) -> list[Any]:
        """The guide's list for a newcomer in the middle of the catalog, on the next such occasion."""
        chosen, position = self.cleaned_data if self.is_valid() else self.DEFAULTS, area.centre()
        time = clock.next_such(timezone.now(), clock.zone_at(*position), chosen["day"], chosen["day_part"])
        context = Context(time.timestamp(), *position, chosen["weather"])
        ask = Ask("places", NOW, context=context, wishes={"transport": "transit"}, limit=PREVIEW_LENGTH, preview=True)
        return [(result, store.class_of(result.card["categories"])) for result in recommend(ask).results]


@admin.register(RelevanceEdit)
class RelevanceAdmin(ModelAdmin):
    """The grid is its only page. Editing it takes the permission to add a relevance edit."""

    def get_urls(self) -> list[Any]:
        return [url for url in super().get_urls() if url.name == "tourism_relevanceedit_changelist"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        editable, posted = self.has_add_permission(request), request.POST or None
        if not (editable or self.has_view_permission(request)) or (
            not editable and {"save", "undo"} & set(request.POST)
        ):
            raise PermissionDenied
        if "undo" in request.POST:
            return self.undo(request)
        grid, preview = (
            GridForm(posted, request.GET.get("link", ""), editable),
            PreviewForm(posted or PreviewForm.DEFAULTS),
        )
        if "save" in request.POST and grid.is_valid():
            saved = relevance.save(grid.cells(), request.user)
            messages.success(request, _("Saved. The next recommendation uses it.") if saved else _("Nothing changed."))
            return redirect(request.path)
        before, after = self.previewed(request, grid, preview)
        ontology, were_shown = store.current(), {result.id for result, _node in before}
        edits = Paginator(RelevanceEdit.objects.select_related("user"), EDITS_A_PAGE).get_page(request.GET.get("page"))
        context = {
            "title": _("Relevance"),
            "opts": self.opts,
            "grid": grid,
            "headings": [LABELS[factor] for factor in FACTORS],
            "preview": preview,
            "lists": [(_("Before"), before), (_("After"), after)],
            "were_shown": were_shown,
            "edits": edits,
            "history": [(edit, self.described(edit)) for edit in edits],
            "unlinked": sorted((n for n in ontology.nodes.values() if not n.relevance), key=lambda node: node.label),
            "editable": editable,
            "weather_trouble": weather.trouble(),
        }
        return render(request, "admin/tourism/relevance.html", self.admin_site.each_context(request) | context)

    def previewed(self, request: HttpRequest, grid: GridForm, preview: PreviewForm) -> tuple[list[Any], list[Any]]:
        """The top places as things are, and with the grid's changes."""
        try:
            before = preview.top_places()
        except ValidationError as error:
            cause = " ".join(error.messages)
            messages.warning(request, _("There is no preview until the guide's scenario is corrected: %s") % cause)
            return [], []
        if not (grid.is_valid() and grid.cells()):
            return before, before
        with relevance.trying(grid.cells()):
            return before, preview.top_places()

    def described(self, edit: RelevanceEdit) -> list[tuple[str, Any, relevance.Change]]:
        nodes = store.current().nodes
        return [
            (nodes[change.name].label if change.name in nodes else change.name, LABELS[change.factor], change)
            for change in relevance.changes_of(edit)
        ]

    def undo(self, request: HttpRequest) -> HttpResponse:
        number = request.POST["undo"]
        edit = get_object_or_404(RelevanceEdit, pk=int(number) if number.isdecimal() and len(number) < 19 else 0)
        try:
            relevance.undo(edit, request.user)
            messages.success(request, _("Undone."))
        except relevance.CannotUndo as cause:
            messages.error(request, str(cause))
        return redirect(request.path)
