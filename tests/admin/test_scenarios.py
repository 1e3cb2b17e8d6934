"""What an operator saves in a scenario's form holds in the next list."""

import math

import pytest

from listings.models import Listing
from recommender.models import Scenario, TrainingRun
from recommender.serving import Ask, Seen, recommend

SCENARIOS = "/admin/recommender/scenario/"


@pytest.fixture
def scenario(homes):
    return Scenario.objects.get(catalog="listings", slug="for-you")


@pytest.fixture
def save(operator, scenario):
    return lambda changes, **options: operator.submit(f"{SCENARIOS}{scenario.pk}/change/", changes, **options)


def conditions(*pairs, field="filters"):
    return {f"{field}-name": [name for name, _ in pairs], f"{field}-value": [value for _, value in pairs]}


def boost(factor, *pairs):
    return {"boosts-TOTAL_FORMS": 1, "boosts-0-factor": factor} | conditions(*pairs, field="boosts-0-filters")


def pin(key, position):
    return {"pins-TOTAL_FORMS": 1, "pins-0-key": key, "pins-0-position": position}


def results(limit=6, **asked):
    """For someone who has looked at a flat for sale on the hill."""
    return recommend(Ask("listings", history=[Seen("h1")], limit=limit, **asked)).results


def quarters():
    return {result.card["neighbourhood"] for result in results(10)}


def test_filters_hold_and_come_back_to_the_form(save, scenario):
    save(conditions(("neighbourhood", "Harbour"), ("max_price", "145000"), ("neighbourhood", "Old town"), ("", "")))
    save({})
    scenario.refresh_from_db()
    assert scenario.filters == {"neighbourhood": ["Harbour", "Old town"], "max_price": "145000"}
    assert {result.key for result in results(100)} == {f"h{number}" for number in range(20, 46)}


@pytest.mark.parametrize("factor", [20, 0.1])
def test_a_boost_multiplies_the_odds_of_what_matches(save, factor):
    before = {result.key: result for result in results(60)}
    save(boost(factor, ("neighbourhood", "Harbour")))
    for result in results(60):
        lift = math.log(factor) if result.card["neighbourhood"] == "Harbour" else 0
        assert result.score - before[result.key].score == pytest.approx(lift, abs=0.01)


def test_variety_brings_in_other_kinds_and_keeps_the_best_first(save):
    best = results()[0].key
    assert quarters() == {"Hill"}
    save({"variety": 1})
    assert quarters() == {"Hill", "Harbour", "Old town"} and results()[0].key == best


def test_a_pin_takes_its_position_once_and_is_labelled(save):
    save(pin("h59", 2))
    assert [(result.key == "h59", result.promoted) for result in results(3)] == [
        (False, False),
        (True, True),
        (False, False),
    ]
    assert [result.key for result in results(60)].count("h59") == 1


def test_a_pin_yields_to_filters_and_withdrawal(save, operator, scenario):
    save(pin("h59", 1))
    assert not any(result.promoted for result in results(filters={"offer": "rent"}))
    Listing.objects.filter(key="h59").update(status="withdrawn")
    assert "h59" not in [result.key for result in results()]
    assert "Not shown" in operator.get(f"{SCENARIOS}{scenario.pk}/change/").text


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (conditions(("max_price", "cheap")), "Highest price: Enter a number"),
        (conditions(("offer", "sale"), ("offer", "rent")), "Offer: Give one value"),
        (conditions(("radius", "2")), "needs a centre"),
        (boost(3), "required"),
        (boost(0, ("offer", "rent")), "greater than or equal to 0.01"),
        (pin("nothing", 1), "No item has this id"),
        ({"variety": 2}, "less than or equal to 1"),
        ({"challenger_share": 100}, "from 1 to 99"),
        ({"method": "receso"}, "valid choice"),
        ({"options": "[1]"}, "JSON object"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(save, changes, cause):
    assert cause in save(changes, refused=True).text


def test_choosing_an_untrained_method_queues_a_run_and_lists_keep_coming(save):
    save({"method": "profile-learner"})
    assert TrainingRun.objects.get().subject == "listings"
    assert len(results()) == 6


def test_a_built_in_scenario_keeps_its_name_and_cannot_be_deleted(save, operator, scenario):
    save({"slug": "mine", "catalog": "places", "title": "Picked for you"})
    assert operator.post(f"{SCENARIOS}{scenario.pk}/delete/", {"post": "yes"}).status_code == 403
    assert operator.act(SCENARIOS, "delete_selected", [scenario], post="yes").status_code == 403
    assert recommend(Ask("listings", "for-you")).title == "Picked for you"


def test_an_own_scenario_is_added_served_and_deleted(operator, homes):
    reply = operator.submit(SCENARIOS + "add/", {"catalog": "listings", "title": "Newsletter", "slug": "mail"})
    assert recommend(Ask("listings", "mail")).title == "Newsletter"
    assert "has this name" in operator.submit(reply.url, {"slug": "similar"}, refused=True).text
    operator.post(reply.url.replace("change", "delete"), {"post": "yes"})
    assert not Scenario.objects.filter(slug="mail").exists()


def test_a_copy_gives_the_same_list(save, operator, scenario):
    save(boost(5, ("offer", "rent")) | pin("h59", 2) | conditions(("min_area", "35")) | {"variety": 0.3})
    operator.act(SCENARIOS, "copy", [scenario])
    assert [each.key for each in results(scenario="for-you-2")] == [each.key for each in results()]
