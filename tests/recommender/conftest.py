"""A generated market: in each of six towns, visitors browse rentals or sales of one neighbourhood."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from django.core.management import call_command

from listings.models import Listing
from recommender.models import Event
from recommender.visitors import visitor_id
from tests.api.conftest import Caller

START = datetime(2021, 3, 1, tzinfo=UTC)


def make_homes(count):
    random = np.random.default_rng(0)
    homes = []
    for number in range(count):
        town, quarter, offer = number % 6, number % 30, "rent" if number // 30 % 2 else "sale"
        area = int(random.integers(20, 150))
        homes.append(
            Listing(
                key=f"h{number}",
                title=f"Flat in quarter {quarter}",
                offer=offer,
                price=area * (20 if offer == "rent" else 5000) + number,
                currency="EUR",
                area=area,
                bedrooms=area // 30,
                city=f"Town {town}",
                neighbourhood=f"Quarter {quarter}",
                latitude=44 + town + quarter // 6 * 0.03 + random.normal(0, 0.003),
                longitude=2 + random.normal(0, 0.003),
                listed_at=START - timedelta(days=int(random.integers(1, 90))),
            )
        )
    return Listing.objects.bulk_create(homes)


def make_clicks(homes, visitors):
    random, events = np.random.default_rng(1), []
    for visitor in range(visitors):
        group = homes[random.integers(60) :: 60]
        for choice in random.permutation(len(group))[:4]:
            time = START + timedelta(minutes=len(events))
            events.append(
                Event(visitor=visitor_id(f"v{visitor}", None), catalog="listings", item=group[choice].pk, time=time)
            )
    Event.objects.bulk_create(events)


@pytest.fixture
def homes(db):
    return make_homes(900)


@pytest.fixture
def clicks(homes):
    make_clicks(homes, 400)


@pytest.fixture
def trained(clicks):
    call_command("train", "listings")


@pytest.fixture(params=["no model", "trained"])
def either(request, homes):
    """Lists must be right both before and after the first training."""
    if request.param == "trained":
        request.getfixturevalue("trained")


@pytest.fixture
def ask(client, db):
    """Call the API as a partner, and return the reply's JSON."""

    def call(partner="agency", status=200, **body):
        if partner not in callers:
            callers[partner] = Caller(client, partner)
        headers = callers[partner].headers
        reply = client.post(
            "/api/v1/recommendations/", {"catalog": "listings"} | body, "application/json", headers=headers
        )
        assert reply.status_code == status, reply.content
        return reply.json()

    callers = {}
    return call


@pytest.fixture
def keys(ask):
    """The ids recommended after viewing the given ones."""

    def call(*viewed, **body):
        history = {"history": [{"item": key} for key in viewed]} if viewed else {}
        return [result["id"] for result in ask(**history | body)["results"]]

    return call
