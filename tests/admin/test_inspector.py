import uuid

import pytest

from recommender.events import record
from recommender.models import Event, Scenario, ServedList
from recommender.serving import Ask, Seen, recommend

INSPECTOR = "/admin/recommender/scenario/inspector/"


@pytest.fixture
def inspect(operator, homes):
    scenario = Scenario.objects.get(catalog="listings", slug="for-you")
    return lambda **values: operator.get(INSPECTOR, {"scenario": scenario.pk} | values, follow=True)


def test_it_shows_the_list_that_a_visitor_would_get_and_logs_nothing(inspect):
    shown = [row["result"].key for row in inspect(seen=["view:h1", "save:h41"]).context["results"]]
    assert not ServedList.objects.exists() and not Event.objects.exists()
    served = recommend(Ask("listings", history=[Seen("h1"), Seen("h41", type="save")], limit=12))
    assert shown == [result.key for result in served.results]


def test_effects_account_for_the_gap_between_two_scores(homes):
    """With no model the ranker is linear, so they add up exactly."""
    first, *_, last = recommend(Ask("listings", history=[Seen("h1")], limit=50, explain=True)).results
    gaps = {name: first.signals[name] - last.signals[name] for name in first.signals if name.startswith("effect of")}
    assert sum(gaps.values()) == pytest.approx(first.score - last.score, abs=0.01)
    assert gaps["effect of market"] > 1 and gaps["effect of distance"] > 0


def test_boosts_and_pins_are_named(inspect):
    scenario = Scenario.objects.get(catalog="listings", slug="for-you")
    scenario.boosts.create(filters={"neighbourhood": "Hill"}, factor=3)
    scenario.pins.create(key="h59")
    page = inspect(seen="view:h1").text
    assert "Boosted × 3 (Neighbourhood: Hill)" in page and "Promoted" in page and "nan" not in page.split()


def test_an_item_is_added_by_its_id_or_its_words(inspect):
    history = inspect(seen="view:h1", add="flat 42", type="save").context["history"]
    assert [step["step"] for step in history] == ["view:h1", "save:h42"]
    assert inspect(add="h7").context["history"][0]["step"] == "view:h7"
    assert "No item has this id" in inspect(add="castle").text


def test_a_recent_visitors_history_can_be_taken(inspect, homes):
    assert inspect(sample=1).context["history"] == []
    visitor = uuid.uuid4()
    record("listings", visitor, homes[4].pk)
    record("listings", visitor, homes[5].pk, "save")
    assert [step["step"] for step in inspect(sample=1).context["history"]] == ["view:h4", "save:h5"]


@pytest.mark.parametrize(
    "values",
    [
        {"scenario": "x"},
        {"seen": ["", "view:", "eat:h1", "view:\x00", "view:gone"]},
        {"position": "91,0"},
        {"add": "\x00"},
    ],
)
def test_a_mistyped_address_still_gives_a_page(inspect, values):
    assert inspect(**values).status_code == 200


def test_it_is_closed_to_agents(staff):
    agent = staff("Agents", "north@example.com")
    assert (
        agent.get(INSPECTOR).status_code == agent.get("/admin/recommender/scenario/items/listings/").status_code == 403
    )
