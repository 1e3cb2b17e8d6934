import uuid

import numpy as np
import pytest

from recommender import experiments, scenarios
from recommender.events import record
from recommender.experiments import Comparison, Estimate
from recommender.models import Scenario, Tally
from recommender.rollups import roll_up
from recommender.serving import Ask, recommend

VISITORS = [uuid.uuid5(uuid.NAMESPACE_URL, str(number)) for number in range(2000)]


@pytest.fixture
def tested(homes):
    """Variant A shows sales, and variant B rentals."""
    scenario = Scenario.objects.get(catalog="listings", slug="for-you")
    scenario.filters, scenario.challenger = {"offer": "sale"}, scenarios.copy_of(scenario)
    scenario.challenger.filters = {"offer": "rent"}
    scenario.challenger.save()
    scenario.save()
    return scenario


def test_the_split_keeps_its_share_and_people_we_do_not_follow_get_a(tested):
    tested.challenger_share = 20
    assert [tested.variant_for(visitor) for visitor in VISITORS].count("b") == pytest.approx(400, abs=60)
    assert tested.variant_for(None) == "a"


def test_a_better_variant_is_found_and_shown(tested, operator):
    shown = {"a": 0, "b": 0}
    for number, visitor in enumerate(VISITORS[:240]):
        answer, variant = recommend(Ask("listings", visitor=visitor, limit=2)), tested.variant_for(visitor)
        assert {result.card["offer"] for result in answer.results} == {"rent" if variant == "b" else "sale"}
        shown[variant] += 1
        if number % 10 < (6 if variant == "b" else 2):
            record("listings", visitor, answer.results[0].id, served_list=answer.id)
    recommend(Ask("listings"))
    roll_up()
    roll_up()
    results = experiments.results_of(tested.experiments.get())
    assert results.lists == shown
    assert results.clicks.gain.interval[0] < 0.4 < results.clicks.gain.interval[1]
    assert (results.clicks.verdict, results.enquiries.verdict) == ("b", "early")
    for address in ("/admin/", f"/admin/recommender/scenario/{tested.pk}/change/"):
        assert "B is better" in operator.get(address).text


def test_another_share_starts_a_new_test_and_other_edits_do_not(tested):
    def lists_by_test():
        recommend(Ask("listings", visitor=VISITORS[0]))
        roll_up()
        return [sum(experiments.results_of(test).lists.values()) for test in tested.experiments.order_by("id")]

    tested.title = "Chosen for you"
    tested.save()
    assert lists_by_test() == [1]
    tested.challenger_share = 10
    tested.save()
    assert lists_by_test() == [1, 1]
    tested.challenger = None
    tested.save()
    assert lists_by_test() == [1, 1]


def test_equal_variants_rarely_get_a_winner_though_each_visitor_sees_many_lists():
    """Intervals that took lists for independent would name a winner in about half of these tests."""
    random = np.random.default_rng(0)

    def variant():
        lists = random.geometric(1 / 15, 600)
        clicks, buckets = random.binomial(lists, random.beta(0.5, 2, 600)), random.integers(Tally.BUCKETS, size=600)
        return Estimate.of_rate(list(zip(np.bincount(buckets, clicks), np.bincount(buckets, lists), strict=True)))

    verdicts = [Comparison(variant(), variant()).verdict for _ in range(1000)]
    assert 930 <= verdicts.count("even") <= 975


@pytest.mark.parametrize("buckets", [[], [(5, 10)] * 3, [(0, 100)] * 64, [(100, 100)] * 64])
def test_too_little_evidence_gives_no_interval(buckets):
    assert Estimate.of_rate(buckets).interval is None
