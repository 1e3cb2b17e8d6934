"""What every method of every catalog must do, on generated data."""

import subprocess
import sys
from dataclasses import replace
from functools import cache
from pkgutil import resolve_name

import numpy as np
import pytest

from recommender import catalogs, versions
from recommender.learning.items import Items
from recommender.learning.lists import make_list
from recommender.learning.log import Log
from recommender.learning.method import Lesson
from recommender.learning.protocols.generated import GROUP_SIZE, START, generate, generate_item
from recommender.learning.queries import Context, History, Pool, Query
from recommender.learning.schema import Item
from tourism.receso.outlook import notes

SIZE, EVENTS, NOW = 480, 2400, START + 1e7
# A method that listings have too is tested with their advisor, the plain one.
CATALOGS = {
    name: catalog
    for catalog in (*catalogs.registered.values(), catalogs.registered["listings"])
    for name in catalog.method_paths | catalog.evaluation_paths
}
PATHS = {name: (catalog.method_paths | catalog.evaluation_paths)[name] for name, catalog in CATALOGS.items()}
IGNORE_HISTORY = {"popular", "s-pop", "receso"}
every_method = pytest.mark.parametrize("name", sorted(PATHS))
pytestmark = pytest.mark.django_db


def item(number):
    made = generate_item(number)
    return replace(made, notes=notes(["Museum"], "", made.latitude, made.longitude))


@cache
def data(copy=0):
    """Methods that share a model train it once for each copy."""
    return Items.of(map(item, range(SIZE))), generate(SIZE, EVENTS)[1]


def fit(name, items, log):
    return resolve_name(PATHS[name]).train(Lesson(items, log, CATALOGS[name].advisor(items)))


@cache
def trained(name):
    return fit(name, *data())


def reloaded(name):
    """As a web process gets it, with items of its own."""
    items, state = (versions.unpack(versions.pack(each)) for each in (data()[0].state(), trained(name).state))
    items = Items.restore(items)
    return type(trained(name))(items, CATALOGS[name].advisor(items), state)


def add(method, *items):
    rows = method.items.write_all(items)
    method.update(rows)
    method.advisor = CATALOGS[method.name].advisor(method.items)
    return rows.tolist()


def ask(method, rows=(), allowed=None, limit=20, strengths=None, **query):
    history = History.of(rows, NOW - 60 * np.arange(len(rows), 0, -1), strengths or [1] * len(rows))
    mask = np.ones(len(method.items), bool) if allowed is None else np.isin(np.arange(len(method.items)), allowed)
    ranking = make_list(method, Query(history, Context(NOW), Pool(mask), **query), limit)
    assert np.isfinite(ranking.scores).all()
    assert len(set(ranking.rows.tolist())) == len(ranking.rows)
    return ranking.rows.tolist()


@every_method
def test_it_goes_by_the_name_it_is_listed_under(name):
    assert resolve_name(PATHS[name]).name == name


@every_method
def test_an_empty_history_gets_a_full_list(name):
    assert len(ask(trained(name))) == 20


@every_method
@pytest.mark.parametrize("share", [0.003, 0.05, 0.5, 1])
def test_filters_hold_and_lists_are_full(name, share):
    allowed = np.random.default_rng(0).permutation(SIZE)[: int(share * SIZE)].tolist()
    for limit in 5, 100:
        shown = ask(trained(name), [0, 1, 2], allowed, limit)
        assert set(shown) <= set(allowed) - {0, 1, 2}
        assert len(shown) == min(limit, len(set(allowed) - {0, 1, 2}))


@every_method
def test_nothing_allowed_gives_an_empty_list(name):
    assert ask(trained(name), [0], allowed=[]) == []


@every_method
def test_seen_items_come_back_only_if_asked_for_and_dismissed_ones_never(name):
    query = {"rows": [0, 1, 2], "strengths": [1, 3, -1], "allowed": range(6), "excluded": np.array([3])}
    assert set(ask(trained(name), **query)) == {4, 5}
    assert set(ask(trained(name), **query, exclude_seen=False)) == {0, 1, 4, 5}


@every_method
def test_the_longest_history_gets_a_full_list(name):
    assert len(ask(trained(name), [number % 400 for number in range(1000)])) == 20


@every_method
def test_a_new_item_can_be_recommended_and_can_be_the_whole_history(name):
    method = reloaded(name)
    bare = Item(10_000, "bare", {"town": "Unheard of"}, notes=item(0).notes, latitude=45, longitude=5)
    new = add(method, replace(item(0), id=9999, key="copy"), bare)
    assert set(ask(method, [1], allowed=new)) == set(new)
    for history in [new[0]], [new[1]], [0, *new]:
        assert len(ask(method, history)) == 20


@every_method
def test_it_is_the_same_after_saving_and_loading(name):
    method = reloaded(name)
    for history in [], [5], [100, 101, 300]:
        assert ask(method, history) == ask(trained(name), history)


@every_method
def test_the_same_seed_gives_the_same_model(name):
    assert versions.pack(fit(name, *data(copy=1)).state) == versions.pack(trained(name).state)


@every_method
@pytest.mark.parametrize(
    "log", [Log.of(), Log.of([1, 2], [0, 1], [START] * 2), Log.of([1, 1], [0, 1], [START] * 2, -1)]
)
def test_it_answers_with_nothing_to_learn_from(name, log):
    method = fit(name, Items.of(map(item, range(3))), log)
    assert sorted(ask(method, [0])) == [1, 2]


@pytest.mark.parametrize("name", sorted(set(PATHS) - IGNORE_HISTORY))
def test_it_finds_the_rest_of_the_group_that_a_visitor_browses(name):
    groups = np.arange(SIZE).reshape(-1, GROUP_SIZE).tolist()
    found = np.mean([np.isin(ask(trained(name), group[:4], limit=8), group) for group in groups])
    # Chance is 0.017. The contextual embedding alone is the dual LSTM's weak point, in its paper too.
    assert found > (0.04 if name == "sm-tn" else 0.15)


def test_stored_models_rank_without_torch(tmp_path):
    selectable = {name for catalog in catalogs.registered.values() for name in catalog.method_paths}
    stored = [name for name in selectable if trained(name).needs_training]
    (tmp_path / "items").write_bytes(versions.pack(data()[0].state()))
    for name in stored:
        (tmp_path / PATHS[name]).write_bytes(versions.pack(trained(name).state))
    script = """
import pathlib, pkgutil, sys
sys.modules["torch"] = None
from safetensors.numpy import load_file
from recommender.learning import advice, items, queries
catalog = items.Items.restore(load_file("items"))
query = queries.Query(queries.History.of([0], [0], [1]), queries.Context(), queries.Pool(catalog.live))
for file in pathlib.Path().glob("*.*"):
    method = pkgutil.resolve_name(file.name)(catalog, advice.Advisor(catalog), load_file(file))
    print(len(method.rank(query, 5).rows) >= 5)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["True"] * len(stored), done.stderr
