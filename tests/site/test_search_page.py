import html
import random
import re

import pytest

from foundation.models import Attribute
from listings.models import Listing
from tourism.models import Place

pytestmark = pytest.mark.usefixtures("town")


def link(page, words):
    return html.unescape(re.search(rf'href="([^"]+)"[^>]*>(?:(?!</a>).)*{words}', page.text)[1])


def test_pages_hold_every_result_once_and_keep_the_search(client, cards):
    first = client.get("/homes/?q=HARBOUR&sort=-price")
    second = client.get(link(first, "Next"))
    assert cards(first) + cards(second) == [f"room{n}" for n in range(39, -1, -1)]


def test_order_of_results_is_the_same_for_everyone(client, cards):
    before = cards(client.get("/homes/?page=2"))
    client.post("/consent/", {"answer": "yes"})
    client.get("/homes/room1/")
    assert cards(client.get("/homes/?page=2")) == before


def test_each_choice_can_be_removed_alone(client):
    page = client.get("/homes/?property_type=room&property_type=flat&max_price=60&near=48,2&radius=1&min_price=")
    assert link(page, "Up to €60") == "/homes/?near=48,2&radius=1&property_type=room&property_type=flat"
    assert link(page, "Within 1\u00a0km") == "/homes/?property_type=room&property_type=flat&max_price=60"


def test_offers_are_never_mixed(client, cards):
    Listing.objects.create(key="castle", offer="sale", price=1)
    assert "castle" not in cards(client.get("/homes/?sort=price"))
    assert cards(client.get("/homes/?offer=sale")) == ["castle"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("min_price=cheap", "Lowest price: Enter a number."),
        ("min_price=9&max_price=1", "The minimum is above the maximum."),
        ("nearby=Volcano", "Volcano is not a class"),
        ("radius=3", "A radius needs a centre"),
        ("offer=swap", "Offer: Select a valid choice."),
    ],
)
def test_mistake_is_named(client, cards, query, cause):
    page = client.get(f"/homes/?{query}")
    assert cause in page.text
    assert cards(page) == []


def test_no_address_breaks_a_search_or_its_map(client):
    chance = random.Random(0)
    names = "q near radius bbox view width sort page offer nearby place_class min_area min_bedrooms amenities shown"
    values = ["", " ", "\0", "-1", "0", "1e-320", "1e400", "nan", "9" * 30, "90,180", "0,0,0,0", "179,-90,-179,90"]
    values += ["distance", "walk", "Museum", "<b>", "48,2"]
    for _ in range(120):
        path = chance.choice(["/{}/", "/map/{}/", "/map/{}/cards/", "/strips/{}/"]).format(
            chance.choice(["homes", "places"])
        )
        query = {name: chance.choice(values) for name in chance.sample(names.split(), 2)}
        page = client.get(path, query)
        assert page.status_code in (200, 400)
        assert "<b>" not in page.text


def test_attribute_is_searchable_only_once_published(client, cards):
    Listing.objects.filter(key__in=["room1", "flat1"]).update(attributes={"borough": "Île Verte"})
    attribute = Attribute.objects.create(catalog="listings", name="borough")
    assert cards(client.get("/homes/?q=ile verte")) == []
    attribute.public = True
    attribute.save()
    assert cards(client.get("/homes/?q=ile verte")) == ["flat1", "room1"]
    assert cards(client.get("/homes/?q=room ÎLE VERTE")) == ["room1"]


def test_places_are_found_by_a_class_above_their_own_and_by_name_first(client, cards):
    assert {key.rstrip("0123456789") for key in cards(client.get("/places/?place_class=CulturalSite"))} == {
        "museum",
        "park",
    }
    Place.objects.filter(key="museum3").update(description="Beside the Blue Door.")
    Place.objects.filter(key="restaurant3").update(name="Blue Door")
    assert cards(client.get("/places/?q=blue door")) == ["restaurant3", "museum3"]


@pytest.mark.parametrize("view", ["-180,-90,180,90", "1.9,47.9,2.1,48.1", "1.99,47.99,2.01,48.05"])
def test_markers_count_every_result_once(client, view):
    found = client.get("/map/homes/", {"view": view, "width": 600, "max_price": 209}).json()
    assert sum(marker.get("cluster", 1) for marker in found["markers"]) == sum(found["dots"][2::3]) == 50


def test_lone_marker_shows_its_price_and_opens_its_card(client, cards):
    Listing.objects.create(key="alone", offer="stay", price=12500, currency="EUR", latitude=-17, longitude=179.99)
    [marker] = client.get("/map/homes/", {"view": "179,-18,-179,-16"}).json()["markers"]
    assert (marker["label"], marker["at"]) == ("€12.5K", [-17, 179.99])
    assert cards(client.get("/map/homes/cards/", {"bbox": ",".join(map(str, marker["box"]))})) == ["alone"]


def test_one_misplaced_listing_does_not_zoom_the_map_out(client):
    Listing.objects.create(key="lost", offer="stay", latitude=0, longitude=0)
    assert client.get("/map/homes/").json()["box"] == pytest.approx([2, 48, 2.003, 48.048], abs=0.001)
