"""The guide: things to do now, and suggestions for those who ask for them."""

import logging
from typing import Any

from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseForbidden
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from foundation import push
from foundation.views import go_back, same_origin
from recommender import consent, events
from recommender.learning.queries import Context
from recommender.models import Event
from recommender.pages import marks
from recommender.pages.sections import SECTIONS
from recommender.pages.subscriptions import SubscriptionField
from recommender.serving import Ask, recommend
from tourism import suggestions, travellers
from tourism.catalog import NOW
from tourism.context import area, clock
from tourism.models import OptIn, Place, Traveller
from tourism.ontology import store
from tourism.pages.drawings import icon_of
from tourism.pages.guide_forms import WEATHER_LABELS, GuideForm, PositionForm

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
            "markers": [_marker(place) for place in places.values()],
            "box": _box([centre] * bool(position or not places) + [(p.latitude, p.longitude) for p in places.values()]),
            "visitor": visitor,
            "may_opt_in": not consent.objects_to_tracking(request),
            "opt_in": OptIn.objects.filter(visitor=visitor).first() if visitor else None,
            "defaults": OptIn(),
            "weather_is_on": settings.WEATHER != "off",
            "push_key": push.public_key(),
        },
    )


def _marker(place: Place) -> dict[str, Any]:
    icon = icon_of(store.class_of(place.categories))
    return {"at": [place.latitude, place.longitude], "title": place.name, "icon": icon, "url": place.get_absolute_url()}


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
    place = get_object_or_404(Place.objects.live(), pk=pk)
    if visitor := consent.visitor_of(request):
        events.record("places", visitor, place.pk, Event.Type.VISIT, consent.circumstances(request))
    return go_back(request)


@require_POST
@same_origin
def start_suggestions(request: HttpRequest) -> HttpResponse:
    if not (visitor := consent.visitor_of(request)):
        return HttpResponseForbidden("Suggestions need personalisation to be on.")
    try:
        subscription = SubscriptionField().clean(request.POST.get("subscription"))
    except ValidationError as error:
        return HttpResponseBadRequest(" ".join(error.messages))
    OptIn.objects.update_or_create(visitor=visitor, defaults={"subscription": subscription})
    if position := PositionForm(request.POST).position():
        suggestions.locate(visitor, *position)
    return go_back(request)


@require_POST
@same_origin
def nearby(request: HttpRequest) -> HttpResponse:
    """The open page reports where the visitor is, and gets a suggestion to show or nothing."""
    visitor, position = consent.visitor_of(request), PositionForm(request.POST).position()
    if not position:
        return HttpResponseBadRequest("Give a latitude and a longitude.")
    if visitor and suggestions.locate(visitor, *position) and (made := suggestions.suggest(visitor, present=True)):
        return render(request, "tourism/suggestion.html", {"suggestion": made})
    return HttpResponse(status=204)


@require_POST
@same_origin
def stop_suggestions(request: HttpRequest) -> HttpResponse:
    if visitor := consent.remembered_visitor(request):
        OptIn.objects.filter(visitor=visitor).delete()
    return go_back(request)


@require_POST
@csrf_exempt
def stop_by_token(request: HttpRequest, token: str) -> HttpResponse:
    """For the button on a notification, which has no page behind it."""
    try:
        OptIn.objects.filter(pk=suggestions.stop_tokens.unsign(token)).delete()
    except signing.BadSignature:
        raise Http404 from None
    return HttpResponse(status=204)
