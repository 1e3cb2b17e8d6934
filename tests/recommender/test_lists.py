from datetime import timedelta

import pytest
from django.utils import timezone

from listings.models import Listing
from recommender.models import Event, ServedList
from tourism.models import Place


def copy_of(original, **changes):
    home = Listing.objects.get(key=original)
    fields = [
        "title",
        "offer",
        "price",
        "currency",
        "area",
        "bedrooms",
        "city",
        "neighbourhood",
        "latitude",
        "longitude",
    ]
    return Listing.objects.create(**{name: getattr(home, name) for name in fields} | changes)


def test_lists_follow_the_history_and_the_catalog(either, keys):
    assert set(Listing.objects.filter(key__in=keys("h0", "h60")[:5]).values_list("neighbourhood", "offer")) == {
        ("Quarter 0", "sale")
    }
    # A new listing is recommendable in the next request, and a withdrawn, expired or deleted one is gone.
    copy_of("h0", key="fresh", price=123_456, listed_at=timezone.now())
    first, second, third, *_ = listed = keys("h0", "h60")
    assert "fresh" in listed
    Listing.objects.filter(key=first).update(status="withdrawn")
    Listing.objects.filter(key=second).update(expires_at=timezone.now() - timedelta(seconds=1))
    Listing.objects.filter(key=third).delete()
    after = keys("h0", "h60")
    assert len(after) == 20
    assert not {first, second, third} & set(after)


def test_filters_hold_exactly_and_the_list_is_full(either, keys):
    prices = sorted(Listing.objects.values_list("price", flat=True))
    for matching in 1, 9, 25, 90, 450, 900:
        allowed = set(Listing.objects.filter(price__lte=prices[matching - 1]).values_list("key", flat=True)) - {"h0"}
        listed = keys("h0", filters={"max_price": float(prices[matching - 1])})
        assert set(listed) <= allowed
        assert len(set(listed)) == min(20, len(allowed))
    assert keys("h0", filters={"city": "Nowhere"}) == []


def test_a_filter_on_places_nearby_follows_the_places(homes, keys):
    assert keys(filters={"nearby": "Market"}) == []
    Place.objects.create(key="m", name="M", categories=["market"], latitude=44, longitude=2)
    assert len(keys(filters={"nearby": "Market"})) == 20


def test_rentals_of_the_city_come_before_any_sale_in_another(either, keys):
    homes = Listing.objects.in_bulk(field_name="key")
    listed = [(homes[key].city, homes[key].offer) for key in keys("h30", limit=100)]
    assert listed[:10] == [("Town 0", "rent")] * 10
    assert all(city == "Town 0" or offer == "rent" for city, offer in listed)
    # The same holds when only a few such rentals are left, all of them unlike the one viewed.
    Listing.objects.filter(offer="rent").exclude(key__in=["h30", "h54", "h114"]).delete()
    Listing.objects.filter(offer="sale", city="Town 0").delete()
    assert set(keys("h30")[:2]) == {"h54", "h114"}


def test_a_property_listed_twice_shows_once_and_a_similar_one_stays(homes, keys):
    copy_of("h60", key="again", title="Another agency's words")
    copy_of("h60", key="next-door", area=homes[60].area + 6)
    listed = set(keys("h0"))
    assert len({"h60", "again"} & listed) == 1
    assert "next-door" in listed
    assert "again" not in keys("h60")


def test_a_click_is_stored_and_changes_the_next_list(homes, ask, keys):
    before = keys(visitor="ann")
    reply = ask(visitor="ann", events=[{"item": "h7"}, {"item": "nothing"}], context={"device": "phone"})
    assert reply["ignored"] == ["nothing"]
    assert keys(visitor="ann") == [result["id"] for result in reply["results"]] == keys("h7") != before
    assert list(Event.objects.values_list("item", "type", "context")) == [(homes[7].pk, "view", {"device": "phone"})]
    assert keys(visitor="ann", partner="rival") == before


@pytest.mark.parametrize(
    ("referrer", "kept"),
    [("https://www.example.org/?q=my+name", {"referrer": "example.org"}), ("https://[", None), ("/homes/?q=x", None)],
)
def test_a_referrer_is_stored_as_its_host(homes, ask, referrer, kept):
    ask(visitor="anna", events=[{"item": "h1"}], context={"referrer": referrer})
    assert Event.objects.get().context == kept


def test_every_list_is_logged_in_order(homes, ask):
    reply = ask(visitor="ann", limit=5)
    served, by_key = ServedList.objects.get(), {home.key: home.pk for home in homes}
    assert (str(served.id), served.scenario.slug, served.model_version) == (reply["id"], "for-you", None)
    assert served.items == [by_key[result["id"]] for result in reply["results"]]


def test_further_pages_never_repeat(homes, ask):
    seen, after = [], {}
    for _ in range(4):
        reply = ask(item="h0", **after)
        seen += [result["id"] for result in reply["results"]]
        after = {"after": reply["id"]}
    assert len(set(seen)) == 80
    assert "after" in str(ask(item="h0", partner="rival", status=400, **after))


def test_a_save_weighs_more_than_a_view(homes, keys):
    def share_of_first_town(type):
        listed = keys(history=[{"item": "h0", "type": type}, {"item": "h1"}], limit=10)
        return Listing.objects.filter(key__in=listed, city="Town 0").count()

    assert share_of_first_town("view") < share_of_first_town("save")


def test_a_dismissal_hides_the_item_and_counts_against_its_like(homes, keys):
    viewed = [{"item": "h0"}, {"item": "h6"}]

    def like_it(history):
        listed = keys(history=history, exclude_seen=False)
        return listed, Listing.objects.filter(key__in=listed, neighbourhood="Quarter 6").exclude(key="h66").count()

    (listed, before), (after_listed, after) = like_it(viewed), like_it([*viewed, {"item": "h66", "type": "dismiss"}])
    assert "h66" in set(listed) - set(after_listed)
    assert after < before


def test_a_dismissed_item_stays_out_of_a_visitors_similar_items(homes, keys):
    first = keys(item="h0")[0]
    assert first not in keys(item="h0", visitor="ann", events=[{"item": first, "type": "dismiss"}])
    assert first not in keys(item="h0", visitor="ann")


def test_reasons_are_true(homes, ask):
    assert {result["reason"] for result in ask()["results"]} == {"Worth a look"}
    fresh = copy_of("h0", key="fresh", price=1, listed_at=timezone.now())
    assert {result["id"] for result in ask()["results"] if result["reason"] == "Newly listed"} == {"fresh"}
    results = ask(context={"latitude": fresh.latitude, "longitude": fresh.longitude}, limit=50)["results"]
    near = Listing.objects.filter(key__in=[result["id"] for result in results if result["reason"] == "Near you"])
    assert set(near.values_list("neighbourhood", flat=True)) == {"Quarter 0"}


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"catalog": "boats"}, "catalog"),
        ({"scenario": "nothing"}, "scenario"),
        ({"filters": {"colour": "red"}, "visitor": "ann", "events": [{"item": "h0"}]}, "filters.colour"),
        ({"limit": 0}, "limit"),
        ({"events": [{"item": "h0"}]}, "visitor"),
        ({"history": [{"item": "h0"}] * 1001}, "history"),
        ({"history": [{"item": "h0", "time": "soon"}]}, "time"),
    ],
)
def test_a_bad_request_names_its_field_and_stores_nothing(db, ask, body, field):
    Listing.objects.create(key="h0")
    assert field in str(ask(status=400, **body))
    assert not Event.objects.exists()


def test_an_empty_catalog_and_a_catalog_of_one_answer(db, keys):
    assert keys() == keys("h0") == []
    Listing.objects.create(key="only")
    assert keys() == ["only"]
    assert keys("only") == []
    assert keys("only", exclude_seen=False) == ["only"]


def test_an_edit_shows_on_the_next_card(either, ask):
    first = ask(item="h0")["results"][0]
    Listing.objects.filter(key=first["id"]).update(photos=["/images/1"])
    assert (first["photo"], ask(item="h0")["results"][0]["photo"]) == (None, "http://127.0.0.1:8000/images/1")
