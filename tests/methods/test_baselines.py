import numpy as np
import pytest

from recommender.learning.advice import Advisor
from recommender.learning.items import Items
from recommender.learning.log import Log
from recommender.learning.method import Lesson
from recommender.learning.papers.baselines import AttributeMatch, FavouriteProfile, ItemKnn, SessionPopular
from recommender.learning.papers.clicks import Popular
from recommender.learning.papers.profiles import ProfileMatch
from recommender.learning.queries import Context, History, Pool, Query
from recommender.learning.schema import Item

FACTS = [("flat", "Lyon"), ("flat", "Nice"), ("house", "Lyon"), ("house", "Nice")]
LOG = Log.of([1, 1, 1, 2, 2, 3, 3, 3, 4], [0, 1, 1, 0, 2, 1, 2, 0, 1], range(9))


def scores(kind, history):
    items = Items.of(Item(n + 1, str(n), {"kind": facts[0], "town": facts[1]}) for n, facts in enumerate(FACTS))
    seen = History.of(history, range(len(history)), [1] * len(history))
    ranking = kind.train(Lesson(items, LOG, Advisor(items))).rank(Query(seen, Context(), Pool(items.live), False), 4)
    return ranking.scores[np.argsort(ranking.rows)]


def test_most_popular_counts_clicks():
    assert scores(Popular, [3]).tolist() == [3, 4, 2, 0]


def test_s_pop_puts_the_visitors_own_counts_before_everyones():
    assert np.argsort(-scores(SessionPopular, [3, 2, 3])).tolist() == [3, 2, 1, 0]


def test_item_knn_is_the_cosine_of_the_last_items_visitors():
    assert scores(ItemKnn, [1, 0]) == pytest.approx([1, 2 / 3, 2 / 6**0.5, 0], abs=1e-5)


def test_attribute_matching_is_the_share_of_equal_attributes():
    assert scores(AttributeMatch, [0, 1]).tolist() == [0.75, 0.75, 0.25, 0.25]


@pytest.mark.parametrize(("history", "favourite"), [([2, 2, 1], 2), ([2, 1], 1)])
def test_cb_s_pop_follows_the_most_clicked_item_or_else_the_latest(history, favourite):
    assert scores(FavouriteProfile, history).argmax() == favourite


def test_cb_mean_follows_what_the_history_has_in_common():
    flat, other_flat, house, _ = scores(ProfileMatch, [0, 1])
    assert flat == pytest.approx(other_flat)
    assert flat > house
