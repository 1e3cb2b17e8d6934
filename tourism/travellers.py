"""A visitor's stored wishes, and the aging of what they have been recommended.

Places age by the occasion, which is a part of a day, and only once it is over. A reloaded page is therefore the same.
"""

import uuid
from datetime import datetime
from typing import Any

from django.db import transaction

from foundation.sql import prepared
from tourism.context import clock
from tourism.models import Traveller

PLACES_REMEMBERED = 500
COLUMNS = ("interests", "transport", "surprise", "occasion", "shown", "recommended", "led")
READ = f"SELECT {', '.join(COLUMNS)} FROM {Traveller._meta.db_table} WHERE visitor = $1"


def occasion_of(local: datetime) -> str:
    return f"{local:%Y-%m-%d} {clock.day_part(local)}"


def of(visitor: uuid.UUID) -> Traveller:
    """For reading only."""
    rows = prepared(READ, visitor)
    return Traveller(**dict(zip(COLUMNS, rows[0], strict=True))) if rows else Traveller()


def wishes(visitor: uuid.UUID, occasion: str | None) -> dict[str, Any]:
    """What the visitor has stated and, for a list that ages, how things stand on this occasion."""
    traveller = of(visitor)
    stated = {"interests": traveller.interests, "transport": traveller.transport, "surprise": traveller.surprise}
    if not occasion:
        return stated
    _move_on(traveller, occasion)
    return stated | {"recommended": dict(traveller.recommended), "led": traveller.led, "shown": traveller.shown}


@transaction.atomic
def note_shown(visitor: uuid.UUID, occasion: str, places: list[int]) -> None:
    traveller = Traveller.objects.select_for_update().get_or_create(visitor=visitor)[0]
    _move_on(traveller, occasion)
    traveller.shown = list(dict.fromkeys(places + traveller.shown))[:PLACES_REMEMBERED]
    traveller.save()


def _move_on(traveller: Traveller, occasion: str) -> None:
    if traveller.occasion == occasion:
        return
    times = dict(traveller.recommended)
    for place in traveller.shown:
        times[place] = times.pop(place, 0) + 1
    traveller.recommended = list(times.items())[-PLACES_REMEMBERED:]
    traveller.occasion, traveller.led, traveller.shown = occasion, next(iter(traveller.shown), None), []
