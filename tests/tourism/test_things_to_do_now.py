from collections import Counter

import pytest

from recommender.events import record
from recommender.models import Pin, Scenario
from recommender.serving import Seen
from tests.tourism import paris
from tests.tourism.paris import DAY, WEDNESDAY, ask, keys, kinds
from tourism.catalog import NOW
from tourism.models import Place, PlaceClass, Traveller

pytestmark = pytest.mark.usefixtures("town")
SIGHTS = {"museum", "park", "church", "cinema", "library"}


def test_it_leaves_out_the_closed_the_far_lodging_and_transport():
    assert set(kinds(limit=100)) == SIGHTS | {"restaurant", "bar", "boutique"}
    assert "far-museum" in kinds(limit=100, wishes={"transport": "transit"})


def test_nothing_is_outdoors_in_the_rain_even_for_a_lover_of_parks():
    wishes = {"interests": {"ParkAndGarden": 1}}
    assert kinds(weather="cloudless", wishes=wishes)[:2] == ["park", "park"]
    assert "park" not in kinds(weather="rainy", wishes=wishes, limit=100)


def test_a_place_that_closes_soon_after_arrival_is_left_out():
    assert [key for key in keys(when=WEDNESDAY.replace(hour=17, minute=32), limit=100) if "museum" in key] == [
        "museum-1"
    ]


def test_sights_come_first_unless_it_is_mealtime_or_interests_say_otherwise():
    assert set(kinds()) <= SIGHTS
    assert kinds(when=WEDNESDAY.replace(hour=12))[0] == "restaurant"
    assert kinds(wishes={"interests": {"Store": 1}})[0] == "boutique"


def test_any_five_in_a_row_have_at_most_two_of_a_class():
    listed = kinds(wishes={"interests": {"Museum": 1}}, limit=12)
    assert listed[:2] == ["museum", "museum"]
    assert max(max(Counter(listed[start : start + 5]).values()) for start in range(8)) == 2


def test_a_place_with_two_classes_appears_once_by_the_one_that_suits():
    Place.objects.filter(key="museum-1").update(categories=["DefenceSite", "Museum"])
    results = ask(weather="rainy", limit=100).results
    assert [result.reason for result in results if result.key == "museum-1"] == [
        "Indoors, open until 18:00, 6 min walk"
    ]


def test_a_visited_place_is_gone_and_one_only_looked_at_stays():
    history = [Seen("museum-1", type="visit"), Seen("museum-2")]
    assert {"museum-1", "museum-2"} & set(keys(history=history, exclude_seen=False, limit=100)) == {"museum-2"}


def test_behaviour_stands_in_for_interests(visitor):
    assert kinds(visitor=visitor, weather="cloudless")[0] == "park"
    for place in Place.objects.filter(key__in=["cinema-2", "cinema-3"]):
        record("places", visitor, place.pk, type="save")
    assert keys(visitor=visitor, weather="cloudless")[0] == "cinema-1"


def test_reloading_does_not_age_places_and_a_later_occasion_does(visitor):
    first = keys(visitor=visitor)
    assert [keys(visitor=visitor) for _reload in range(3)] == [first] * 3
    assert Traveller.objects.get().recommended == []
    assert not set(keys(visitor=visitor, when=WEDNESDAY + DAY)[:3]) & set(first)
    assert [times for _place, times in Traveller.objects.get().recommended] == [1] * 5


def test_surprise_brings_classes_that_were_never_shown():
    shown = dict.fromkeys(Place.objects.filter(key__regex="^(museum|park|cinema)-1").values_list("id", flat=True), 1)
    wishes = {"interests": {"Museum": 1, "ParkAndGarden": 1, "LeisurePlace": 0.9}, "recommended": shown}
    assert set(kinds(wishes=wishes | {"surprise": 0})) == {"museum", "park", "cinema"}
    assert set(kinds(wishes=wishes | {"surprise": 1})[2:]) == {"church", "library"}


def test_a_pinned_place_obeys_the_rules_too():
    Pin.objects.create(scenario=Scenario.objects.get(catalog="places", slug=NOW), key="closed-museum-1")
    assert keys(when=WEDNESDAY - 2 * DAY)[0] == "closed-museum-1"
    assert "closed-museum-1" not in keys()


def test_the_default_scenario_cuts_nothing_by_class_hours_weather_or_distance():
    everything = set(Place.objects.values_list("key", flat=True))
    assert set(keys("for-you", weather="rainy", at=None, limit=100)) == everything
    assert set(keys("for-you", weather="rainy", limit=100)) == everything


def test_a_newcomers_default_list_is_not_all_restaurants():
    assert set(kinds("for-you", at=None)) <= SIGHTS | {"far-museum", "closed-museum"}


def test_interests_and_relevance_edits_move_the_lists_of_a_trained_ranker(visitor):
    paris.train()
    answer = ask("for-you", at=None)
    assert not answer.fallback
    assert not [result for result in answer.results if "church" in result.key or "cinema" in result.key]

    Traveller.objects.create(visitor=visitor, interests={"ReligiousSite": 1})
    assert "church" in kinds("for-you", visitor=visitor, at=None)
    assert kinds(visitor=visitor)[0] == "church"

    PlaceClass.objects.filter(name="LeisurePlace").update(relevance={"cloudless": 2, "afternoon": 2, "workday": 2})
    assert kinds(weather="cloudless")[0] == "cinema"
    assert "bar" in kinds("for-you", at=None, limit=12)
    PlaceClass.objects.filter(name="FoodEstablishment").update(relevance={"afternoon": 0, "workday": 0})
    assert "bar" not in kinds("for-you", at=None, limit=12)
