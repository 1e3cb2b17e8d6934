"""The array code, against the obvious slow way of doing the same."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from foundation.geography import box_around, km_between, to_points
from recommender.learning import statistics
from recommender.learning.arrays import among, best, distinct, without
from recommender.learning.clock import Clock
from recommender.learning.items import Items
from recommender.learning.log import Log
from recommender.learning.queries import STRENGTHS, History
from recommender.learning.schema import Item

seeded = settings(derandomize=True, deadline=None, max_examples=60)
numbers = st.lists(st.integers(0, 30), max_size=60).map(lambda values: np.array(values, np.int64))
events = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 7)), max_size=40)
facts = st.one_of(
    st.text(max_size=8),
    st.integers(-(10**30), 10**30),
    st.floats(),
    st.booleans(),
    st.lists(st.text(max_size=3), max_size=3),
    st.dictionaries(st.text(max_size=2), st.integers(), max_size=2),
)


def log_of(pairs):
    return Log.of([visitor for visitor, _ in pairs], [row for _, row in pairs], np.arange(len(pairs)))


@seeded
@given(numbers, numbers, st.integers(0, 12))
def test_quick_array_operations_match_numpy(values, others, count):
    assert distinct(values).tolist() == np.unique(values).tolist()
    assert among(values, np.sort(others)).tolist() == np.isin(values, others).tolist()
    assert without(values, np.sort(others)).tolist() == values[~np.isin(values, others)].tolist()
    assert values[best(values, count)].tolist() == sorted(values, reverse=True)[:count]


@seeded
@given(events)
def test_a_history_is_the_same_visitors_earlier_events(pairs):
    log = log_of(pairs)
    for event, (visitor, _) in enumerate(pairs):
        assert log.history_before(event).rows.tolist() == [row for who, row in pairs[:event] if who == visitor]


@seeded
@given(events, st.integers(0, 7))
def test_co_visits_are_the_items_seen_within_reach(pairs, row):
    counted = statistics.Statistics(statistics.count(Items.of([Item(n, str(n)) for n in range(8)]), log_of(pairs)))
    together, following = set(), set()
    for visitor in range(4):
        rows = [seen for who, seen in pairs if who == visitor]
        for at in (at for at, seen in enumerate(rows) if seen == row):
            together |= set(rows[max(at - statistics.REACH, 0) : at + statistics.REACH + 1])
            following |= set(rows[at + 1 : at + 2])
    found, scores = counted.viewed_with(np.array([row]), np.ones((1, 1), np.float32))
    assert set(found.tolist()) == together - {row}
    assert set(found[scores[-1] > 0].tolist()) == following - {row}
    assert scores[0].sum() < 1


@seeded
@given(st.lists(st.dictionaries(st.sampled_from("abc"), facts), min_size=1, max_size=8))
def test_any_attributes_encode_alike_at_training_and_later(rows):
    described = [Item(number, str(number), each) for number, each in enumerate(rows)]
    items = Items.of(described)
    later = Items.restore(items.state())
    (row,) = later.write_all([Item(99, "copy", rows[0])])
    for column in later.codes, later.ranks, later.tokens, later.norms:
        np.testing.assert_array_equal(column[row], column[0])


def test_a_later_save_takes_a_dismissal_back_and_a_visit_does_not():
    kinds = ["view", "dismiss", "visit", "dismiss", "save"]
    history = History.of([1, 1, 1, 2, 2], range(5), [STRENGTHS[kind] for kind in kinds])
    assert (history.rows.tolist(), history.dismissed.tolist()) == ([2], [1])


def test_local_hours_follow_daylight_saving():
    noons = np.array(["2024-01-06T17:00", "2024-07-08T16:00"], "datetime64[s]").astype(float)
    hours, weekends = Clock("America/New_York").hours(noons)
    assert (hours.tolist(), weekends.tolist()) == ([12, 12], [True, False])


def test_paris_to_london_is_344_km():
    assert round(float(km_between(to_points(48.8566, 2.3522), to_points(51.5074, -0.1278)))) == 344


@seeded
@given(st.floats(-89, 89), st.floats(-180, 180), st.floats(-3, 3), st.floats(-3, 3))
def test_a_box_holds_its_circle(latitude, longitude, north, east):
    other = np.clip(latitude + north, -90, 90), (longitude + east + 180) % 360 - 180
    west, south, east, north = box_around(
        latitude, longitude, km_between(to_points(latitude, longitude), to_points(*other)) + 0.001
    )
    assert south <= other[0] <= north
    assert west <= other[1] <= east if west <= east else other[1] >= west or other[1] <= east
