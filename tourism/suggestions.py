"""Suggestions for visitors who opted in: near a place that suits them, before a meal, and when the weather turns."""

import logging
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from foundation import push
from recommender.learning.queries import Context
from recommender.serving import Ask, recommend
from tourism.catalog import SUGGESTIONS
from tourism.context import clock, weather
from tourism.models import OptIn, Suggestion, Traveller

logger = logging.getLogger(__name__)

DECIMALS = 3  # about 100 m
POSITION_KEPT = timedelta(hours=3)
SUGGESTIONS_KEPT = timedelta(days=30)
LEAST_GAP = timedelta(minutes=45)
NOTICE = timedelta(minutes=30)
NEARBY_KM = 0.3
stop_tokens = signing.Signer(salt="tourism.suggestions.stop")


@dataclass
class Prompt:
    """A reason to suggest something now."""

    trigger: Suggestion.Trigger
    occasion: str
    title: str  # with %s for the place's name
    wishes: dict[str, Any] = field(default_factory=dict)
    weather: str | None = None


def locate(visitor: uuid.UUID, latitude: float, longitude: float) -> bool:
    """Keep the position in place of the last one. False, with nothing kept, if the visitor has not opted in."""
    position = {"latitude": round(latitude, DECIMALS), "longitude": round(longitude, DECIMALS)}
    now = timezone.now()
    return bool(OptIn.objects.filter(visitor=visitor).update(**position, located_at=now, updated_at=now))


def located() -> QuerySet[OptIn]:
    return OptIn.objects.filter(located_at__gte=timezone.now() - POSITION_KEPT)


@transaction.atomic
def suggest(visitor: uuid.UUID, *, present: bool, partner: int | None = None) -> Suggestion | None:
    """Make the suggestion that is due, if any. Only a visitor who is `present` can be told what is near them."""
    # The lock makes a second task, or a second tab, wait and then find this suggestion.
    opt_in = located().select_for_update().filter(visitor=visitor).first()
    if not opt_in or opt_in.latitude is None or opt_in.longitude is None:
        return None
    now, position = timezone.now(), (opt_in.latitude, opt_in.longitude)
    local = now.astimezone(clock.zone_at(*position))
    earlier = list(Suggestion.objects.filter(visitor=visitor))
    today = [past for past in earlier if past.time.astimezone(local.tzinfo).date() == local.date()]
    too_soon = any(past.time > now - LEAST_GAP for past in earlier)
    if opt_in.is_quiet_at(local.time()) or len(today) >= opt_in.daily_cap or too_soon:
        return None
    for prompt in _prompts(position, local, present):
        occasion = f"{local:%Y-%m-%d} {prompt.occasion}"
        # Not only today's: across the date line, a visitor has one date's lunch twice.
        if any(past.occasion == occasion for past in earlier):
            continue
        context = Context(now.timestamp(), *position, prompt.weather)
        ask = Ask("places", SUGGESTIONS, visitor, context=context, wishes=prompt.wishes, limit=1, partner=partner)
        ask.exclude = {past.place_id for past in earlier}
        try:
            answer = recommend(ask)
        except ValidationError as error:  # An operator's edit has left the scenario missing or invalid.
            logger.warning("Suggestions cannot be made: %s", error)
            return None
        for result in answer.results:
            return Suggestion.objects.create(
                visitor=visitor,
                place_id=result.id,
                trigger=prompt.trigger,
                occasion=occasion,
                title=prompt.title % result.card["name"],
                reason=result.reason,
                served_list=answer.id,
                time=now,
            )
    return None


def _prompts(position: tuple[float, float], local: datetime, present: bool) -> Iterator[Prompt]:
    before, soon = (weather.at(*position, time.timestamp()) for time in (local - NOTICE, local + NOTICE))
    if before and soon and before != soon:
        titles = {"rainy": _("Rain is coming. Try %s"), "snowy": _("Snow is coming. Try %s")}
        title = titles.get(soon, _("It is clearing up. Try %s"))
        yield Prompt(Suggestion.Trigger.WEATHER, soon, title, {"only": "suited"}, soon)
    if (meal := clock.meal(local + NOTICE)) and not clock.meal(local - NOTICE):
        title = _("For lunch: %s") if meal == "lunch" else _("For dinner: %s")
        yield Prompt(Suggestion.Trigger.MEALTIME, meal, title, {"only": "meal"})
    if present:
        wishes = {"only": "suited", "reach_km": NEARBY_KM}
        yield Prompt(Suggestion.Trigger.NEARBY, f"{local:%H:%M}", _("You are near %s"), wishes)


def push_if_due(visitor: uuid.UUID) -> None:
    """The suggestion is stored before it is sent, so a task that runs twice sends it once."""
    opt_in = OptIn.objects.filter(visitor=visitor, subscription__isnull=False).first()
    if not opt_in or not (suggestion := suggest(visitor, present=False)):
        return
    message = push.Message(
        suggestion.title,
        suggestion.reason,
        settings.SITE_URL + suggestion.get_absolute_url(),
        tag="suggestion",
        stop_url=settings.SITE_URL + reverse("tourism:stop_by_token", args=[stop_tokens.sign(str(opt_in.pk))]),
    )
    if push.send(opt_in.subscription or {}, message, seconds_to_live=NOTICE.seconds) is push.Outcome.GONE:
        OptIn.objects.filter(pk=opt_in.pk).update(subscription=None)


def forget_the_old() -> None:
    now = timezone.now()
    OptIn.objects.filter(located_at__lt=now - POSITION_KEPT).update(latitude=None, longitude=None, located_at=None)
    Suggestion.objects.filter(time__lt=now - SUGGESTIONS_KEPT).delete()
    for model in (OptIn, Traveller):
        model.objects.filter(updated_at__lt=now - timedelta(days=settings.RETENTION_DAYS)).delete()
