"""Selecting a paper's method has a real worker train it, and the API then serves it from pgvector."""

import time
from datetime import timedelta

import numpy as np
import pytest
from django.db import transaction

from recommender import scenarios
from recommender.learning.protocols.generated import GROUP_SIZE, generate
from recommender.models import Event, ModelVersion, Scenario, TrainingRun
from recommender.vectors import VectorTable, drop_tables
from recommender.visitors import visitor_id
from tests.recommender.conftest import START, ask, make_clicks, make_homes  # noqa: F401
from tourism.models import Place


def select(catalog, *methods):
    """In one transaction, so that a single run trains them all."""
    with transaction.atomic():
        for method in methods:
            Scenario.objects.create(catalog=catalog, slug=method, title=method, method=method)


def wait_for_the_run(catalog):
    deadline = time.monotonic() + 300
    while not (run := TrainingRun.objects.get(subject=catalog)).finished_at and time.monotonic() < deadline:
        time.sleep(0.2)
    assert run.state == TrainingRun.State.DONE, run.message
    return ModelVersion.objects.get(subject=catalog, live=True)


@pytest.fixture
def searched(transactional_db, monkeypatch):
    """The spaces that pgvector was asked about."""
    spaces, nearest = set(), VectorTable.nearest
    monkeypatch.setattr(VectorTable, "nearest", lambda self, *given: spaces.add(self.space) or nearest(self, *given))
    scenarios.create_missing()
    yield spaces
    for version in ModelVersion.objects.all():
        drop_tables(version.pk)


def test_a_worker_trains_the_profile_learner_and_the_api_serves_it(searched, worker, ask):  # noqa: F811
    homes = make_homes(300)
    make_clicks(homes, 140)
    select("listings", "profile-learner")
    version = wait_for_the_run("listings")

    homes[60].pk, homes[60].key, homes[60].price = None, "new", homes[60].price + 1
    homes[60].save()
    reply = ask(scenario="profile-learner", history=[{"item": "h0"}, {"item": "h120"}], limit=8)
    assert (reply["model"], reply["fallback"]) == (f"profile-learner-{version.pk}", False)
    assert {"h60", "new"} <= {result["id"] for result in reply["results"]}
    assert searched == {"profile-learner.profiles"}


def test_a_worker_trains_the_dual_lstm_and_the_api_serves_its_four_methods(searched, worker, ask):  # noqa: F811
    places = Place.objects.bulk_create(
        Place(key=str(n), name=f"Place {n}", latitude=48.8 + n / 5000, longitude=2.3) for n in range(6 * GROUP_SIZE)
    )
    _, log = generate(len(places), 600)
    Event.objects.bulk_create(
        Event(
            catalog="places",
            visitor=visitor_id(f"v{visitor}", None),
            item=places[row].pk,
            time=START + timedelta(seconds=seconds),
        )
        for visitor, row, seconds in zip(log.visitors, log.rows, log.times - log.times[0], strict=True)
    )
    methods = ["m-tn", "sm-tn", "csm-tn", "csm-uk"]
    select("places", *methods)
    version = wait_for_the_run("places")

    for method in methods:
        reply = ask(catalog="places", scenario=method, history=[{"item": key} for key in "0123"], limit=6)
        assert (reply["model"], reply["fallback"]) == (f"{method}-{version.pk}", False)
        assert np.mean([int(result["id"]) < GROUP_SIZE for result in reply["results"]]) >= 0.5
    assert {"m-tn.general", "sm-tn.contextual", "csm-tn.general+contextual"} <= searched
