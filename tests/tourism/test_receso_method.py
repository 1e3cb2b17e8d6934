import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command

from recommender.models import Scenario
from tests.tourism.paris import DAY, HERE, WEDNESDAY, ask, keys
from tourism.models import Place, Traveller
from tourism.receso import experiment

pytestmark = pytest.mark.usefixtures("town")
MUSEUM_ACTIVATION = 1.0 + 1.518 + 1.082  # Table 3: rainy, afternoon, workday


@pytest.fixture
def scenario():
    return Scenario.objects.create(catalog="places", slug="paper", title="Paper", method="receso")


def scores(**more):
    return {result.key: result.score for result in ask("paper", weather="rainy", limit=100, **more).results}


@pytest.mark.parametrize(
    ("options", "weights"),
    [({}, (13, 13, 9, 1)), ({"preset": "second"}, (9, 9, 17, 1)), ({"weights": {"distance": 0.5}}, (13, 13, 9, 18))],
)
def test_the_score_is_the_papers_with_the_scenarios_weights(scenario, options, weights):
    scenario.options = options
    scenario.full_clean()
    scenario.save()
    terms = 0.9, MUSEUM_ACTIVATION, 1, -0.4 / 8
    expected = sum(weight * term for weight, term in zip(weights, terms, strict=True)) / 36
    assert scores(wishes={"interests": {"Museum": 0.9}})["museum-1"] == pytest.approx(expected, abs=1e-4)


def test_a_recommended_place_loses_a_step_of_aging(scenario, visitor):
    today, tomorrow = scores(visitor=visitor), scores(visitor=visitor, when=WEDNESDAY + DAY)
    assert today["museum-1"] - tomorrow["museum-1"] == pytest.approx(0.2 * 9 / 36, abs=2e-4)


def test_places_beyond_the_means_of_transport_are_left_out(scenario, visitor):
    assert "far-museum-1" in scores(visitor=visitor)
    Traveller.objects.update(transport="cycling")
    assert "far-museum-1" not in scores(visitor=visitor)
    assert keys("paper", at=(45.76, 4.83)) == []


def test_a_place_counts_by_its_best_class_and_in_its_own_time_zone(scenario):
    Place.objects.create(key="both", name="Both", categories=["Fort", "Museum"], latitude=HERE[0], longitude=HERE[1])
    Place.objects.create(key="tokyo", name="Tokyo", categories=["Museum"], latitude=35.7, longitude=139.8)
    found = scores(at=None)
    assert found["both"] == found["museum-1"]
    assert found["museum-1"] - found["tokyo"] == pytest.approx((1.518 - 0.788) * 13 / 36, abs=2e-4)


@pytest.mark.parametrize(
    "options", [{"preset": "third"}, {"weights": {"luck": 1}}, {"weights": {"aging": "1"}}, {"nwo": 1}]
)
def test_wrong_options_are_refused_by_name(scenario, options):
    scenario.options = options
    with pytest.raises(ValidationError, match=f"{next(iter(options))}.*The options are"):
        scenario.full_clean()


def test_evaluate_replays_the_papers_experiment(capsys):
    call_command("evaluate", "--catalog=places", "--protocol=receso")
    lines = [line.rsplit(maxsplit=5) for line in capsys.readouterr().out.splitlines() if line[-1:].isdigit()]
    results = {
        system: [experiment.Metrics(*map(float, cells)) for name, *cells in lines if name == system]
        for system in experiment.SYSTEMS
    }
    comparison, first, second, now = results.values()
    for tourist in range(4):
        assert comparison[tourist].aging < second[tourist].aging
        assert comparison[tourist].novelty < now[tourist].novelty
    museum_lover = 3
    assert now[museum_lover].preference > first[museum_lover].preference
