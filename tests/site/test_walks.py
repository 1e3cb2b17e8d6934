import numpy as np
import pytest

from foundation.geography import km_between, to_points
from listings import walks
from listings.models import Listing
from listings.search import ListingFilter
from tourism.models import Place

pytestmark = pytest.mark.django_db


def test_search_by_walk_agrees_with_measuring_every_pair():
    random = np.random.default_rng(0)
    homes, parks, museums = (random.normal([48, 2], 0.015, (count, 2)) for count in (300, 15, 10))
    ids = np.cumsum(random.choice([1, 1, 1, 700, 10**9], len(homes))).tolist()
    Listing.objects.bulk_create(
        Listing(id=n, key=n, latitude=a, longitude=b) for n, (a, b) in zip(ids, homes, strict=True)
    )
    Listing.objects.bulk_create(Listing(id=n, key=n) for n in (0, ids[-1] + 1, 2**60))
    for kind, spots in [("park", parks), ("art gallery", museums)]:
        Place.objects.bulk_create(Place(key=a, name=kind, categories=[kind], latitude=a, longitude=b) for a, b in spots)
    nearest = [km_between(to_points(*homes.T)[:, None], to_points(*spots.T)).min(axis=1) for spots in (parks, museums)]
    km = dict(zip(ids, np.max(nearest, axis=0), strict=True))

    found = [home.pk for home in ListingFilter({"nearby": ["ParkAndGarden", "Museum"], "sort": "walk"}).qs]
    assert len(found) > 20
    assert set(found) == {pk for pk in ids if km[pk] < 0.8}
    assert np.diff([km[pk] for pk in found]).min() > -0.004


def test_changes_to_either_catalog_show_in_the_next_search(town):
    def found():
        return set(ListingFilter({"nearby": "Market"}).qs.values_list("key", flat=True))

    assert found() == set()
    market = Place.objects.create(key="m", name="M", categories=["market"], latitude=10, longitude=10)
    Listing.objects.create(key="new", latitude=10, longitude=10.001)
    assert found() == {"new"}
    market.delete()
    assert found() == set()


def test_home_shows_the_nearest_of_each_class(town, client):
    nearby = walks.within_a_walk(Listing.objects.get(key="room0"))
    assert [(each.nearest.key, each.count, round(each.km, 2)) for each in nearby] == [
        ("park0", 12, 0.22),
        ("restaurant0", 12, 0.07),
        ("museum0", 12, 0.07),
    ]
    assert "in a straight line" in client.get("/homes/room0/").text
    assert "Within a walk" not in client.get("/homes/flat0/").text


def test_place_shows_the_stays_nearest_to_it(town, client, cards):
    Listing.objects.filter(key="room8").update(offer="sale")
    assert cards(client.get("/places/museum0/"), "stays")[:2] == ["room16", "room9"]
