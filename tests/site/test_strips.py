import re

import pytest

from listings.models import Listing
from recommender.models import Event, Scenario, ServedList
from recommender.pages import marks

pytestmark = pytest.mark.usefixtures("town")


def mark(client, key, **action):
    return client.post(f"/marks/listings/{Listing.objects.get(key=key).pk}/", action)


@pytest.mark.parametrize("kind", ["room", "flat"])
def test_three_clicks_change_the_home_page(agreed, cards, kind):
    for n in range(3):
        agreed.get(f"/homes/{kind}{n}/")
    home = agreed.get("/")
    assert sum(key.startswith(kind) for key in cards(home, "listings-for-you")) >= 6
    assert cards(home, "listings-recent") == [f"{kind}2", f"{kind}1", f"{kind}0"]


def test_without_consent_a_detail_page_follows_only_its_own_item(client, cards):
    before = cards(client.get("/homes/room1/"))
    for n in range(3):
        client.get(f"/homes/flat{n}/")
    assert cards(client.get("/homes/room1/")) == before
    assert all(key.startswith("room") for key in before[:8])


@pytest.mark.parametrize("path", ["/", "/homes/", "/homes/room1/", "/places/", "/places/park1/"])
def test_no_record_is_on_a_page_twice(agreed, cards, path):
    agreed.get("/homes/room2/")
    page = agreed.get(path)
    assert "Recommended for you" in page.text
    keys = [*cards(page), path.strip("/").split("/")[-1]]
    assert len(set(keys)) == len(keys)


def test_filtered_search_recommends_within_its_filters_and_beyond_its_page(agreed, cards):
    page = agreed.get("/homes/?property_type=flat&min_price=205")
    strip = agreed.get(re.search(r'hx-get="(/strips/[^"]+)"', page.text)[1].replace("&amp;", "&"))
    assert len(cards(strip)) == 8
    assert set(cards(strip)) <= {f"flat{n}" for n in range(5, 40)} - set(cards(page))


def test_click_names_the_list_that_offered_it(agreed):
    agreed.get(re.search(r'href="(/homes/[^"]+\?list=[^"]+)"', agreed.get("/").text)[1])
    event = Event.objects.get()
    assert event.item == ServedList.objects.get(pk=event.served_list).items[0]
    assert agreed.get("/homes/room1/?list=nonsense").status_code == 200


def test_pinned_listing_is_labelled(client, cards):
    Scenario.objects.get(catalog="listings", slug="for-you").pins.create(key="flat7", position=1)
    home = client.get("/")
    assert cards(home)[0] == "flat7"
    assert home.text.count(">Promoted<") == 1


def test_page_survives_a_deleted_scenario(client, cards):
    Scenario.objects.filter(slug="similar").delete()
    assert len(cards(client.get("/homes/room1/"))) == 8


def test_saving_needs_no_consent_and_stores_nothing(client, cards):
    for key in ("room1", "flat2", "room3", "room1"):
        mark(client, key, mark="saved")
    mark(client, "room3", unmark="saved")
    assert cards(client.get("/saved/")) == ["room1", "flat2"]
    assert not Event.objects.exists()
    Listing.objects.filter(key="flat2").update(status="sold")
    assert cards(client.get("/saved/")) == ["room1"]


def test_full_list_refuses_a_save_and_drops_nothing(client, cards, monkeypatch):
    monkeypatch.setattr(marks, "MOST", 2)
    for key in ("room1", "room2", "room3"):
        mark(client, key, mark="saved")
    page = client.get("/saved/")
    assert cards(page) == ["room2", "room1"]
    assert "Remove one first" in page.text


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_not_interested_holds_until_undone(client, cards, answer):
    client.post("/consent/", {"answer": answer})
    first = cards(client.get("/homes/room1/"))[0]
    mark(client, first, mark="dismissed")
    assert first not in cards(client.get("/homes/room1/"))
    assert Event.objects.filter(type="dismiss").exists() == (answer == "yes")
    mark(client, first, unmark="dismissed")
    assert first in cards(client.get("/homes/room1/"))
    assert not Event.objects.filter(type="dismiss").exists()


def test_damaged_cookie_is_read_as_far_as_it_makes_sense(client, cards):
    client.cookies["saved_listings"] = f"x.².{'9' * 40}..{Listing.objects.get(key='room1').pk}"
    assert cards(client.get("/saved/")) == ["room1"]
