"""A small generated Paris around one spot, and ways to ask it for lists."""

import itertools
import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.core.management import call_command

from recommender.learning.queries import Context
from recommender.models import Event
from recommender.serving import Ask, recommend
from recommender.visitors import visitor_id
from tourism.catalog import NOW
from tourism.models import Place

HERE = 48.86, 2.35
WEDNESDAY = datetime(2025, 3, 12, 15, tzinfo=ZoneInfo("Europe/Paris"))
DAY = timedelta(days=1)
# For each kind of place: its category, its hours, and how many metres north of HERE each one is.
KINDS = {
    "museum": ("tourism=museum", "09:00-18:00", [400, 700, 900, 1200, 1500]),
    "closed-museum": ("tourism=museum", "Mo 09:00-18:00", [50]),
    "far-museum": ("tourism=museum", "09:00-18:00", [6000]),
    "park": ("leisure=park", "", [100, 250, 600, 800]),
    "church": ("Church", "", [350, 650, 950]),
    "cinema": ("Movie Theater", "12:00-23:00", [450, 750, 1050]),
    "library": ("amenity=library", "10:00-19:00", [1300]),
    "restaurant": ("French Restaurant", "11:00-23:00", [60, 120, 180, 240]),
    "bar": ("amenity=bar", "", [30, 90, 150, 210]),
    "boutique": ("shop=clothes", "", [40, 80]),
    "hotel": ("tourism=hotel", "", [10]),
    "station": ("railway=station", "", [20]),
}


def build():
    # A place's luck on a day comes from its id, which must not depend on the tests that ran before.
    ids = itertools.count(1_000_000)
    Place.objects.bulk_create(
        Place(
            id=next(ids),
            key=f"{kind}-{number}",
            name=f"{kind.capitalize()} {number}",
            categories=[category],
            opening_hours=hours,
            latitude=HERE[0] + metres / 111_195,
            longitude=HERE[1],
        )
        for kind, (category, hours, distances) in KINDS.items()
        for number, metres in enumerate(distances, 1)
    )


def visit():
    """Generated residents go to bars, parks and the station, and to one museum only."""
    chance, ids = random.Random(0), dict(Place.objects.values_list("key", "id"))
    haunts = [key for key in ids if key.startswith(("bar", "park", "station"))] + ["museum-1"]
    events = []
    for resident in range(120):
        own = chance.sample(haunts, 3)
        for visit in range(12):
            time = WEDNESDAY - (40 - 3 * visit) * DAY + timedelta(hours=chance.uniform(-6, 6))
            who = visitor_id(str(resident), None)
            events.append(Event(visitor=who, catalog="places", item=ids[chance.choice(own)], time=time))
    Event.objects.bulk_create(events)


def train():
    visit()
    call_command("train", "places")


def ask(scenario=NOW, when=WEDNESDAY, weather=None, at=HERE, limit=5, **more):
    context = Context(when.timestamp(), *(at or (None, None)), weather)
    return recommend(Ask("places", scenario, context=context, limit=limit, **more))


def keys(*arguments, **named):
    return [result.key for result in ask(*arguments, **named).results]


def kinds(*arguments, **named):
    return [key.rpartition("-")[0] for key in keys(*arguments, **named)]
