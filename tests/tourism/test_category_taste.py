import numpy as np
import pytest

from recommender import catalogs, reading
from recommender.learning import ranker_training
from recommender.learning.blend import Blend
from recommender.learning.lists import make_list
from recommender.learning.method import Lesson
from recommender.learning.queries import Context, History, Pool, Query
from tests.tourism import paris
from tourism.receso.advisor import PlaceAdvisor


@pytest.fixture
def items(db):
    paris.build()
    return reading.read_items(catalogs.registered["places"])


def after(items, *keys):
    rows, now = [items.row_of_key[key] for key in keys], paris.WEDNESDAY.timestamp()
    return Query(History.of(rows, [now] * len(rows), [1] * len(rows)), Context(now), Pool(items.live))


def test_a_category_counts_by_its_distinct_places_and_their_distance(items):
    advisor = catalogs.registered["places"].advisor(items)
    rows = np.array([items.row_of_key[key] for key in ("park-2", "church-1")])
    *_, nearby, liked, common = advisor.signals(after(items, "park-1", "park-1", "bar-1"), rows)
    parks = 4 / len(items)
    assert nearby == pytest.approx([np.log1p(100 * np.exp(-0.15) / 2), 0], abs=1e-3)
    assert liked == pytest.approx(np.log([(1 + 15 * parks) / 17 / parks, 15 / 17]))
    assert common == pytest.approx(np.log([parks, 3 / len(items)]) + 4)


def test_a_model_trained_before_a_signal_was_added_gives_the_same_lists(items, monkeypatch):
    class Earlier(PlaceAdvisor):
        signal_weights = dict(list(PlaceAdvisor.signal_weights.items())[:2])

        def signals(self, query, rows):
            return super().signals(query, rows)[:2]

    monkeypatch.setattr(ranker_training, "CASES_FOR_A_NETWORK", 1)
    catalog = catalogs.registered["places"]
    paris.visit()
    advisor = catalog.advisor(items)
    earlier = Earlier(items, advisor.atlas.ontology, advisor.atlas.unedited)
    stored = Blend.train(Lesson(items, reading.read_log(catalog, items)[0], earlier))
    assert "ranker.first" in stored.state
    query = after(items, "park-1", "bar-1")
    then, now = (make_list(model, query, 10) for model in (stored, Blend(items, advisor, stored.state)))
    assert now.rows.tolist() == then.rows.tolist()
    assert now.scores == pytest.approx(then.scores, abs=1e-4)
