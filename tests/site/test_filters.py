import random

import pytest
from django.http import QueryDict

from foundation.geography import km_between, to_points
from listings.models import Listing
from listings.search import ListingFilter
from tourism.models import Place
from tourism.search import PlaceFilter

pytestmark = pytest.mark.django_db


def found(**values):
    search = ListingFilter(values)
    assert search.is_valid(), search.errors
    return [listing.key for listing in search.qs]


@pytest.mark.parametrize(
    "text",
    ["cafe", "CAFÉ", "cafe\u0301", "da nang", "Đà Nẵng", "strasse", "coeur", "apt", "l'église", "l’eglise", "balc"],
)
def test_text_forgives_case_accents_and_punctuation(text):
    Listing.objects.create(
        key="a", title="Café au cœur de l’Église", city="Đà Nẵng", address="Straße 1", property_type="home/apt",
        amenities=["Balcony", ""],
    )  # fmt: skip
    Listing.objects.create(key="b", title="Loft")
    assert found(q=text) == ["a"]


def test_any_text_is_a_search_and_never_an_error():
    Listing.objects.create(key="a", title="Loft")
    chance = random.Random(1)
    for _ in range(200):
        assert found(q="x" + "".join(chance.choices("'\\&|!():*<>%＇ŉ\u0301 é中¼", k=6))) == []


def test_json_values_and_url_parameters_filter_alike():
    Listing.objects.create(key="a", price=100, bedrooms=2, property_type="Flat", latitude=1, longitude=2)
    Listing.objects.create(key="dear", price=900, bedrooms=2, property_type="Flat", latitude=1, longitude=2)
    Listing.objects.create(key="unknown", property_type="Flat", latitude=1, longitude=2)
    Listing.objects.create(key="gone", price=100, bedrooms=2, property_type="Flat", status="withdrawn")
    assert found(max_price=500, min_bedrooms=2, property_type=["flat", "barn"], near=[1, 2], radius=1) == ["a"]
    in_url = QueryDict("max_price=500&property_type=flat&property_type=barn&bbox=1,0,3,2&utm_source=mail")
    assert [listing.key for listing in ListingFilter(in_url).qs] == ["a"]


@pytest.mark.parametrize(
    ("values", "blamed"),
    [
        ({"colour": "red"}, "colour"),
        ({"offer": "swap"}, "offer"),
        ({"offer": ["sale", "rent"]}, "offer"),
        ({"min_price": "cheap"}, "min_price"),
        ({"min_price": True}, "min_price"),
        ({"max_price": float("nan")}, "max_price"),
        ({"min_price": 5, "max_price": 1}, "min_price"),
        ({"city": {"a": 1}}, "city"),
        ({"city": "a\0"}, "city"),
        ({"property_type": ["\ud800"]}, "property_type"),
        ({"bbox": "1,2,3"}, "bbox"),
        ({"bbox": [0, 5, 1, 4]}, "bbox"),
        ({"near": "91,0"}, "near"),
        ({"near": "nan,0"}, "near"),
        ({"radius": 2}, "radius"),
        ({"sort": "distance"}, "sort"),
    ],
)
def test_bad_value_is_named_and_matches_nothing(values, blamed):
    Listing.objects.create(key="a")
    search = ListingFilter(values)
    assert not search.is_valid()
    assert list(search.errors) == [blamed]
    assert not search.qs.exists()


def test_hidden_address_cannot_be_narrowed_down():
    spot = {"latitude": 48.85612, "longitude": 2.35118, "address": "3 rue Lobau"}
    Listing.objects.create(key="shown", **spot)
    hidden = Listing.objects.create(key="hidden", hide_address=True, **spot)
    assert found(near="48.85612,2.35118", radius=0.02) == ["shown"]
    assert found(bbox="2.351,48.856,2.3513,48.8563") == ["shown"]
    assert found(q="lobau") == ["shown"]
    assert (hidden.public_latitude, hidden.public_longitude) == pytest.approx((48.8575, 2.3525))
    assert found(near="48.8575,2.3525", radius=0.02) == ["hidden"]


@pytest.mark.parametrize("centre", [(48.85, 2.35), (-17.0, 179.99), (89.9, 0.0)])
def test_radius_agrees_with_great_circle_distance(centre):
    chance = random.Random(2)
    spots = [
        (min(centre[0] + chance.uniform(-0.3, 0.3), 90), (centre[1] + chance.uniform(-0.4, 0.4) + 180) % 360 - 180)
        for _ in range(200)
    ]
    Place.objects.bulk_create(Place(key=n, name="P", latitude=a, longitude=b) for n, (a, b) in enumerate(spots))
    km = km_between(to_points(*zip(*spots, strict=True)), to_points(*centre))
    nearest = PlaceFilter({"near": centre, "radius": 20, "sort": "distance"}).qs
    assert [place.km for place in nearest] == pytest.approx(sorted(km[km <= 20]))


@pytest.mark.parametrize("sort", ["price", "-price", "-area", "distance"])
def test_unknown_values_sort_last(sort):
    Listing.objects.create(key="unknown")
    Listing.objects.create(key="known", price=5, area=5, latitude=-40, longitude=170)
    assert found(sort=sort, near="40,0") == ["known", "unknown"]
