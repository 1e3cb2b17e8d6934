"""Show the list that a history gets, and why. The whole question is in the address, and nothing is stored."""

import math
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Subquery
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from foundation import formats
from foundation.search import PositionField
from recommender import catalogs, events
from recommender.admin.conditions import ConditionsField
from recommender.admin.items import item_input
from recommender.learning.effects import PREFIX
from recommender.learning.queries import Context
from recommender.models import Event, Scenario
from recommender.serving import Ask, Result, Seen, recommend

LENGTH, LONGEST_HISTORY, EFFECTS_SHOWN, SMALLEST_EFFECT = 12, 30, 4, 0.05
RECENT_EVENTS = 2000
UNSAID = {"title", "name", "url", "photo", "latitude", "longitude"}
GROUPS = {
    "popularity": _("Popularity"),
    "age": _("How new it is"),
    "timing": _("Time of day"),
    "encoder": _("Learned taste"),
    "co-visits": _("Viewed together"),
    "circles": _("Known to the same regulars"),
    "last item": _("Fit with the last item"),
    "text": _("Shared words and features"),
    "attributes": _("Facts in common"),
    "each attribute": _("Likeness, fact by fact"),
    "market": _("Same offer and town"),
    "distance": _("Distance"),
    "habits": _("Earlier visits"),
    "catalog": _("Class and context"),
    "steering": _("Wishes and fixed rules"),
}


class Question(forms.Form):
    add = forms.CharField(label=_("Add an item"), required=False, max_length=200)
    type = forms.ChoiceField(label=_("As"), choices=Event.Type, required=False, widget=UnfoldAdminSelectWidget)
    position = PositionField(
        label=_("Visitor's position"),
        required=False,
        widget=UnfoldAdminTextInputWidget({"placeholder": _("latitude,longitude")}),
    )
    weather = forms.ChoiceField(
        label=_("Weather"),
        choices=[("", _("As it is")), ("cloudless", _("Cloudless")), ("rainy", _("Rainy")), ("snowy", _("Snowy"))],
        required=False,
        widget=UnfoldAdminSelectWidget,
    )

    def __init__(self, values: QueryDict, catalog: catalogs.Catalog) -> None:
        super().__init__(values)
        self.catalog = catalog
        self.fields["add"].widget = item_input(catalog.name)
        self.fields["filters"] = ConditionsField(catalog, label=_("Filters"), required=False, help_text="")

    def clean_add(self) -> str:
        """An id, or else the first item that has the words."""
        text = self.cleaned_data["add"]
        if not text or self.catalog.records().filter(key=text).exists():
            return text
        if found := self.catalog.matching({"q": text}).first():
            return found.key
        raise ValidationError(_("No item has this id or these words."))

    def context(self) -> Context:
        latitude, longitude = self.cleaned_data["position"] or (None, None)
        return Context(latitude=latitude, longitude=longitude, weather=self.cleaned_data["weather"] or None)


@dataclass
class Effect:
    label: Any
    size: float
    width: float = 0  # in percent of the list's largest


def page(request: HttpRequest) -> HttpResponse:
    scenarios = list(Scenario.objects.filter(catalog__in=catalogs.registered))
    scenario = next((each for each in scenarios if str(each.pk) == request.GET.get("scenario")), scenarios[0])
    catalog = catalogs.registered[scenario.catalog]
    steps = [
        step for step in request.GET.getlist("seen") if step.partition(":")[0] in Event.Type and step.isprintable()
    ]
    steps, form = steps[-LONGEST_HISTORY:], Question(request.GET, catalog)

    def address(history: list[str], chosen: Scenario = scenario) -> str:
        values = request.GET.copy() if chosen.catalog == catalog.name else QueryDict(mutable=True)
        values["scenario"] = str(chosen.pk)
        values.setlist("seen", history if chosen.catalog == catalog.name else [])
        for name in ("add", "type", "sample"):
            values.pop(name, None)
        return f"{request.path}?{values.urlencode()}"

    if "sample" in request.GET:
        return redirect(address(recent_history(catalog)))
    if form.is_valid() and form.cleaned_data["add"]:
        return redirect(address([*steps, f"{form.cleaned_data['type'] or 'view'}:{form.cleaned_data['add']}"]))

    history = [Seen(key, type=kind) for kind, _colon, key in (step.partition(":") for step in steps)]
    names = {item.key: item for item in catalog.matching({}).filter(key__in=[seen.key for seen in history])}
    context = admin.site.each_context(request) | {
        "title": _("Inspector"),
        "form": form,
        "scenario": scenario,
        "scenarios": [
            {"catalog": each.catalog, "scenario": each, "address": address(steps, each)} for each in scenarios
        ],
        "history": [
            {"step": steps[n], "item": names.get(seen.key, seen.key), "type": Event.Type(seen.type).label}
            | {"without": address(steps[:n] + steps[n + 1 :])}
            for n, seen in enumerate(history)
        ],
        "cleared": address([]),
    }
    if form.is_valid():
        ask = Ask(catalog.name, scenario.slug, None, history, limit=LENGTH, preview=True, explain=True)
        ask.context, ask.filters = form.context(), form.cleaned_data["filters"]
        try:
            context["answer"] = answer = recommend(ask)
            context["results"] = rows = explained(scenario, answer.results)
            for row in rows:
                row["viewed"] = address([*steps, f"view:{row['result'].key}"])
        except ValidationError as error:
            form.add_error(None, error.messages)
    return TemplateResponse(request, "admin/console/inspector.html", context)


def recent_history(catalog: catalogs.Catalog) -> list[str]:
    """The latest steps of a visitor drawn from the newest events."""
    newest = Event.objects.filter(catalog=catalog.name).order_by("-id").values("id")[:RECENT_EVENTS]
    drawn = Event.objects.filter(id__in=Subquery(newest)).order_by("?").first()
    history = events.history(catalog.name, drawn.visitor)[-LONGEST_HISTORY:] if drawn else []
    keys = dict(catalog.records().filter(pk__in=[item for item, _time, _type in history]).values_list("pk", "key"))
    return [f"{kind}:{keys[item]}" for item, _time, kind in history if item in keys]


def explained(scenario: Scenario, results: list[Result]) -> list[dict[str, Any]]:
    catalog, ids = catalogs.registered[scenario.catalog], [result.id for result in results]
    records, conditions = catalog.records().in_bulk(ids), ConditionsField(catalog)
    boosted = [
        (boost, set(catalog.matching(boost.filters).filter(pk__in=ids).values_list("pk", flat=True)))
        for boost in scenario.boost_list
    ]
    rows: list[dict[str, Any]] = []
    for result in results:
        signals = {name: value for name, value in (result.signals or {}).items() if math.isfinite(value)}
        effects = [Effect(label, signals.get(PREFIX + group, 0)) for group, label in GROUPS.items()]
        effects = sorted((each for each in effects if abs(each.size) >= SMALLEST_EFFECT), key=lambda e: -abs(e.size))
        boosts = [f"{boost} ({conditions.in_words(boost.filters)})" for boost, found in boosted if result.id in found]
        inputs = [(name.replace("_", " "), value) for name, value in signals.items() if not name.startswith(PREFIX)]
        rows.append(
            {
                "result": result,
                "record": records.get(result.id),
                "facts": facts(result.card),
                "boosts": [] if result.promoted else boosts,
                "effects": effects[:EFFECTS_SHOWN],
                "signals": [(name, value) for name, value in inputs if value],
            }
        )
    shown = [effect for row in rows for effect in row["effects"]]
    for effect in shown:
        effect.width = round(100 * abs(effect.size) / max(abs(each.size) for each in shown))
    return rows


def facts(card: dict[str, Any]) -> str:
    """The API's card, less what the page shows anyway."""

    def written(name: str, value: Any) -> str:
        if isinstance(value, int | float):
            return f"{name} {formats.number(value)}"
        return ", ".join(value) if isinstance(value, list) else str(value)

    shown = {name: value for name, value in card.items() if name not in UNSAID and value not in (None, "", [])}
    return " · ".join(written(name, value) for name, value in shown.items())
