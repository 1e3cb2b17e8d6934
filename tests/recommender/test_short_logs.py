import numpy as np
import pytest

from recommender.learning.advice import Advisor
from recommender.learning.blend import Blend
from recommender.learning.evaluation import first_visits, replay
from recommender.learning.items import Items
from recommender.learning.log import Log
from recommender.learning.method import Lesson
from recommender.learning.schema import Item

HOMES, DISTRICTS, VISIT = 300, 20, 5


@pytest.mark.parametrize("clicks", [100, 500])
def test_a_few_clicks_teach_which_attribute_matters(clicks):
    """Visitors keep to one district, which is one of seven attributes that count alike before any click.

    A district's 15 homes fit in a list, so a model that has learned this finds every next click.
    """
    random = np.random.default_rng(0)
    others = [{name: f"{name}{random.integers(3)}" for name in "abcdef"} for _ in range(HOMES)]
    items = Items.of(Item(n + 1, str(n), {"district": f"D{n % DISTRICTS}", **others[n]}) for n in range(HOMES))
    events = np.arange(clicks + 500)
    districts = random.integers(DISTRICTS, size=len(events))[events // VISIT]
    rows = districts + DISTRICTS * random.integers(HOMES // DISTRICTS, size=len(events))
    log = Log.of(events // VISIT, rows, 1.6e9 + 60 * events)

    def found(method):
        return replay(method, log, first_visits(log, log.cases(clicks)), items.live, exclude_seen=True).recall().mean()

    before = found(Blend.untrained(items, Advisor(items), log[:clicks]))
    after = found(Blend.train(Lesson(items, log[:clicks], Advisor(items))))
    assert before < 0.95
    assert after > 0.99
