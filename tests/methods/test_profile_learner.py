from dataclasses import replace

import numpy as np
import pytest

from recommender.learning.advice import Advisor
from recommender.learning.items import Items
from recommender.learning.lists import make_list
from recommender.learning.log import Log
from recommender.learning.method import Lesson
from recommender.learning.papers import profile_learner
from recommender.learning.papers.layers import NUMPY
from recommender.learning.papers.profile_learner import ProfileLearner
from recommender.learning.papers.profile_learner_training import common_labels
from recommender.learning.papers.profiles import Profiles, fit_profiles
from recommender.learning.queries import Context, History, Pool, Query
from recommender.learning.schema import Item


def catalog(*facts):
    return Items.of(Item(number + 1, str(number), each) for number, each in enumerate(facts))


def profiles_of(*facts):
    items = catalog(*facts)
    profiles = Profiles(items, fit_profiles(items))
    return profiles, profiles.of(np.arange(len(items)))


def test_features_that_are_mostly_missing_or_nearly_unique_are_dropped():
    facts = [{"kind": f"K{n % 3}", "code": f"C{n}"} | ({"view": f"V{n % 2}"} if n < 25 else {}) for n in range(60)]
    profiles, table = profiles_of(*facts)
    assert len(profiles.features) == 1
    assert len(np.unique(table[:, profiles.features[0]], axis=0)) == 3


def test_a_missing_value_is_imputed_from_the_feature_that_tells_it():
    facts = [{"side": f"S{n % 7}", "town": f"T{n % 3}", "county": "West" if n % 3 else "East"} for n in range(63)]
    _, table = profiles_of(*facts, {"side": "S0", "town": "T0"}, {"side": "S1", "town": "T1"})
    assert (table[-2:] == table[:2]).all()


def test_rare_large_numbers_share_a_class():
    counts = {1: 60, 2: 60, 3: 60, 4: 40, 5: 12, 6: 6, 9: 2}
    bedrooms = np.repeat(list(counts), list(counts.values()))
    _, table = profiles_of(*({"bedrooms": int(number)} for number in bedrooms))
    classes = dict(zip(bedrooms, table.argmax(1), strict=True))
    assert len({classes[number] for number in (1, 2, 3, 4, 5)}) == 5
    assert classes[5] == classes[6] == classes[9]


def test_the_inner_product_is_the_weighted_cosine():
    random = np.random.default_rng(0)
    amenities = ["pool", "lift", "garden"]
    profiles, table = profiles_of(
        *({"kind": f"K{n % 3}", "amenities": [a for a in amenities if random.random() < 0.5]} for n in range(40))
    )
    weights = np.array([1] * 4 + [1 / 4] * 4)  # three kinds and "another"; three amenities and "none"
    wanted = random.random(8)
    cosines = (weights * wanted * table).sum(1) / np.sqrt((weights * wanted**2).sum() * (weights * table**2).sum(1))
    assert profiles.scaled(table) @ profiles.scaled(wanted) == pytest.approx(cosines, abs=1e-6)


def test_later_clicks_do_not_reach_earlier_predictions():
    profiles, table = profiles_of(*({"kind": f"K{n % 3}"} for n in range(9)))
    weights = profile_learner.initial_weights(profiles, 9, 0, seed=0)
    inputs = [np.arange(9), table.astype(np.float32), *np.random.default_rng(0).integers(10, size=(2, 9, 7))]
    whole = profile_learner.logits(NUMPY, weights, *(each[None] for each in inputs))
    start = profile_learner.logits(NUMPY, weights, *(each[None, :4] for each in inputs))
    assert start == pytest.approx(whole[:, :4], abs=1e-5)


@pytest.fixture(scope="module")
def by_context():
    """After a studio, people on phones view a flat and others a house, unless a day has passed: then a plot."""
    items = catalog(*({"kind": ["studio", "flat", "house", "plot"][n % 4]} for n in range(40)))
    random, visitors = np.random.default_rng(0), 900
    phone, late = random.integers(2, size=(2, visitors))
    rows = 4 * random.integers(10, size=(visitors, 2)) + np.c_[0 * phone, np.where(late, 3, 2 - phone)]
    times = 1e6 * np.arange(visitors)[:, None] + np.c_[0 * late, 30 + 1e5 * late]
    log = Log.of(np.repeat(np.arange(visitors), 2), rows.ravel(), times.ravel())
    log = replace(log, situations=np.repeat(phone, 2), contexts=[{"device": "desktop"}, {"device": "phone"}])
    return ProfileLearner.train(Lesson(items, log, Advisor(items)))


def first_after_a_studio(method, context, limit=10):
    query = Query(History.of([0], [0], [1]), context, Pool(method.items.live))
    return make_list(method, query, limit).rows


@pytest.mark.parametrize(("device", "pause", "kind"), [("phone", 30, 1), ("desktop", 30, 2), ("phone", 1e5, 3)])
def test_the_context_changes_the_prediction(by_context, device, pause, kind):
    assert (first_after_a_studio(by_context, Context(pause, device=device)) % 4 == kind).all()


def test_a_new_item_ranks_with_the_old_ones_of_its_profile(by_context):
    items = Items.restore({name: array.copy() for name, array in by_context.items.state().items()})
    method = ProfileLearner(items, Advisor(items), by_context.state)
    method.update(items.write_all([Item(99, "new", {"kind": "flat"})]))
    assert 40 in first_after_a_studio(method, Context(30, device="phone"), limit=11)


def test_a_referrer_that_few_visitors_share_is_not_kept():
    contexts = [{"referrer": "search.example"}, {"referrer": "intranet.small-firm.example"}]
    log = Log.of([1, 2, 3, 4, 5] + [6] * 50, np.zeros(55), np.arange(55))
    log = replace(log, situations=np.array([0] * 5 + [1] * 50), contexts=contexts)
    assert common_labels(log).tolist() == [max(profile_learner.label_codes(contexts[0]))]
