"""The guide: things to do now."""

import logging
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from foundation import push
from foundation.views import go_back, same_origin
from recommender import consent
from recommender.learning.queries import Context
from recommender.models import Event
from recommender.pages import marks
from recommender.pages.events import note
from recommender.pages.sections import SECTIONS
from recommender.serving import Ask, recommend
from tourism import suggestions, travellers
from tourism.catalog import NOW
from tourism.context import area, clock
from tourism.models import OptIn, Place, Traveller
from tourism.pages.drawings import marker_of
from tourism.pages.guide_forms import WEATHER_LABELS, GuideForm

logger = logging.getLogger(__name__)
PLACES_SHOWN = 6
WEATHER_ICONS = {"cloudless": "sun", "rainy": "rain", "snowy": "snow"}


def guide(request: HttpRequest) -> HttpResponse:
    visitor = consent.visitor_of(request)
    form = GuideForm.for_visitor(request.GET, travellers.of(visitor) if visitor else Traveller())
    position = form.position()
    now, (latitude, longitude) = timezone.now(), position or (None, None)
    chosen_weather = form.cleaned_data.get("weather") or None
    context = Context(now.timestamp(), latitude, longitude, chosen_weather, **consent.circumstances(request))
    dismissed = marks.marked(request, marks.DISMISSED, "places")
    # A place that the visitor has only looked at stays: they may be on their way to it.
    ask = Ask("places", NOW, visitor, context=context, wishes=form.wishes(), exclude=dismissed, exclude_seen=False)
    ask.limit, ask.preview = PLACES_SHOWN, consent.is_automatic(request)
    try:
        answer = recommend(ask)
    except ValidationError as error:  # An operator's edit has left the scenario missing or invalid.
        logger.warning("The guide cannot be served: %s", error)
        return redirect("tourism:search")
    places = {place.pk: place for place in SECTIONS["places"].in_order(result.id for result in answer.results)}
    entries = [(places[result.id], result) for result in answer.results if result.id in places]
    centre = position or area.centre()
    local = now.astimezone(clock.zone_at(*centre))
    return render(
        request,
        "tourism/guide.html",
        {
            "form": form,
            "answer": answer,
            "entries": entries,
            "position": position,
            "local": local.replace(tzinfo=None),
            "weather": WEATHER_LABELS.get(context.weather or ""),
            "weather_icon": WEATHER_ICONS.get(context.weather or ""),
            "forecast": context.weather and not chosen_weather,
            "markers": [marker_of(place) for place in places.values()],
            "box": _box([centre] * bool(position or not places) + [(p.latitude, p.longitude) for p in places.values()]),
            "visitor": visitor,
            "may_opt_in": not consent.objects_to_tracking(request),
            "opt_in": OptIn.objects.filter(visitor=visitor).first() if visitor else None,
            "defaults": OptIn(),
            "weather_is_on": settings.WEATHER != "off",
            "push_key": push.public_key(),
        },
    )


def _box(positions: list[Any]) -> list[float]:
    norths, easts = zip(*positions, strict=True)
    margin = 0.003 + 0.1 * max(max(norths) - min(norths), max(easts) - min(easts))
    return [min(easts) - margin, min(norths) - margin, max(easts) + margin, max(norths) + margin]


@require_POST
@same_origin
def choose(request: HttpRequest) -> HttpResponse:
    """The choices go into the guide's address, and are also kept for a visitor who has agreed to be recognised."""
    visitor = consent.visitor_of(request)
    form = GuideForm.for_visitor(request.POST, travellers.of(visitor) if visitor else Traveller())
    if visitor:
        Traveller.objects.update_or_create(visitor=visitor, defaults=form.wishes())
        if position := form.position():
            suggestions.locate(visitor, *position)
    return redirect(f"{reverse('tourism:guide')}?{form.as_query()}")


@require_POST
@same_origin
def been_there(request: HttpRequest, pk: int) -> HttpResponse:
    note(request, get_object_or_404(Place.objects.live(), pk=pk), Event.Type.VISIT)
    return go_back(request)
