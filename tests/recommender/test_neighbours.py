import numpy as np
import pytest

from foundation.geography import km_between, squared_km, to_points
from recommender.learning import neighbours
from recommender.learning.arrays import NO_ROWS
from recommender.learning.items import Items
from recommender.learning.neighbours import Map, Space
from recommender.learning.queries import Context, History, Pool, Query
from recommender.learning.schema import Item


def scattered(ids, random):
    """Around Paris, and a tenth with no position."""
    positions = random.normal([48.86, 2.35], 0.03, (len(ids), 2)).tolist()
    return [
        Item(id, str(id), {}, "", *(position if random.random() > 0.1 else (None, None)))
        for id, position in zip(ids, positions, strict=True)
    ]


def asking(items):
    return Query(History.of(), Context(), Pool(items.live))


def test_squared_distances_match_the_globe_within_a_town():
    points = to_points(*np.random.default_rng(0).normal([48.86, 2.35], 0.05, (30, 2)).T)
    assert np.sqrt(squared_km(points, points)) == pytest.approx(km_between(points[:, None], points), abs=0.001)


@pytest.mark.parametrize("most_moved", [1000, 15])
def test_the_map_finds_new_items_and_those_whose_position_changed(monkeypatch, most_moved):
    monkeypatch.setattr(neighbours, "MOST_MOVED", most_moved)
    random = np.random.default_rng(0)
    items = Items.of(scattered(range(1, 401), random))
    city = Map(items)
    for _ in range(6):
        rows = items.write_all(scattered(random.choice(np.arange(1, 500), 10, replace=False).tolist(), random))
        city.update(rows)
        for row in rows[~np.isnan(items.points[rows, 0])]:
            found = city.nearest(items.points[row], asking(items), 10, NO_ROWS)
            nearest = np.argsort(km_between(items.points, items.points[row]))
            assert found[:7].tolist() == nearest[:7].tolist()
            assert not np.isnan(items.points[found]).any()
    assert len(city.moved) <= most_moved


def test_an_edit_that_leaves_an_item_in_place_costs_the_map_nothing():
    written = scattered(range(1, 101), np.random.default_rng(0))
    items = Items.of(written)
    city = Map(items)
    city.update(items.write_all(written))
    assert not len(city.moved)


def test_each_edit_after_indexing_is_found_by_its_new_vector():
    random = np.random.default_rng(0)
    written = scattered(range(1, 301), random)
    items = Items.of(written)
    indexed = random.normal(size=(300, 8)).astype(np.float32)
    space = Space(items, indexed.copy())
    space.index = lambda vector, count: np.argsort(-indexed @ vector)[:count]
    items.write_all(written[:100])
    for row in 5, 200, 5:
        items.write_all([written[row]])
        space.vectors[row] = wanted = 10 * random.normal(size=8).astype(np.float32)
        assert space.nearest(wanted, asking(items), 5)[0] == row
