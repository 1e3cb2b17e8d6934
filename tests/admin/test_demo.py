from random import Random

import pytest
from django.utils import timezone
from opening_hours import validate

from foundation.models import Attribute
from hereabouts.demo import homes, places, populate
from listings.models import Listing, PriceSettings, Sale
from recommender import subjects
from recommender.models import DailyResult, Event, TrainingRun
from tourism.models import Place
from tourism.ontology import store


@pytest.mark.django_db
def test_demo_fills_every_catalog_and_queues_training():
    populate()

    assert set(Listing.objects.live().values_list("offer", flat=True)) == {"sale", "rent", "stay"}
    assert not Listing.objects.exclude(description__contains="generated").exists()
    assert Sale.objects.count() == 3000
    assert Place.objects.exclude(description__contains="generated").count() >= 60
    assert set(Event.objects.values_list("catalog", flat=True)) == {"listings", "places"}
    assert set(Attribute.objects.filter(public=True).values_list("name", flat=True)) >= {"floor", "price_range"}
    assert PriceSettings.current().show_on_listings
    assert DailyResult.objects.filter(catalog="listings", scenario=None, clicked__gt=0).count() >= 13
    assert set(TrainingRun.objects.values_list("subject", flat=True)) == set(subjects.registered)


@pytest.mark.django_db
def test_every_demo_place_has_a_class_and_readable_hours():
    for place in places.landmarks() + places.shops(Random(1)):
        assert store.current().match(place["category"]), place
        assert validate(place["opening_hours"]), place


def test_one_seed_gives_the_same_homes():
    now = timezone.now()
    assert homes.listings(Random(1), now, 50) == homes.listings(Random(1), now, 50)
