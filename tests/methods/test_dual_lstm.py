from dataclasses import replace

import numpy as np
import pytest

from recommender import versions
from recommender.learning.advice import Advisor
from recommender.learning.arrays import nest, part
from recommender.learning.log import Log
from recommender.learning.method import Lesson
from recommender.learning.papers import dual_lstm, embeddings_training, gradient_training, peers
from recommender.learning.protocols.generated import generate
from recommender.learning.queries import Context, History, Pool, Query

SIZE = 24


def lesson(log=None, **changes):
    items, generated = generate(SIZE, 400)
    return Lesson(items, log or generated, Advisor(items), **changes)


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def test_windows_leave_out_the_centre_and_stop_at_the_history_or_the_session():
    log = Log.of([7, 7, 8, 7, 7, 7], [0, 1, 5, 2, 3, 4], [0, 1799, 1800, 3599, 3600, 3700])
    centres, windows = embeddings_training.windows(lesson(log), np.arange(6))
    assert centres.tolist() == [1, 2, 3, 4, 5, 6]
    assert windows["general"][2].tolist() == [0, 1, 2, 4, 5, 0]
    assert windows["contextual"][1:3].tolist() == [[0, 0, 1, 0, 0, 0], [0, 0, 0, 4, 5, 0]]
    assert not windows["general"][5].any()


def test_the_four_scores_are_the_papers():
    random = np.random.default_rng(0)
    general, contextual = random.normal(size=(2, SIZE, 4))
    tables = {"general": np.pad(general, [(1, 0), (0, 0)]), "contextual": np.pad(contextual, [(1, 0), (0, 0)])}
    others = [random.integers(SIZE, size=6) for _ in range(12)]
    log = Log.of(np.repeat(np.arange(12), 6), np.concatenate(others), np.arange(72))
    state = tables | {"known": np.arange(SIZE), "clicks": np.ones(SIZE)}
    state |= nest("peers", peers.visitors(log, state["known"], tables["general"]))
    history, session = [3, 3, 9, 4, 5], [4, 5]
    m_tn = np.array([cosine(general[history].mean(0), each) for each in general])
    sm_tn = np.array([cosine(contextual[session].mean(0), each) for each in contextual])

    def similarity(other):
        shared = len(set(history) & set(other)) / np.sqrt(len(set(history)) * len(set(other)))
        return shared + cosine(general[history].mean(0), general[other].mean(0))

    nearest = sorted(others, key=similarity)[-peers.NEAREST :]
    votes = [np.mean([similarity(other) for other in nearest if place in other] or [0]) for place in range(SIZE)]
    expected = {
        dual_lstm.MTn: m_tn,
        dual_lstm.SmTn: sm_tn,
        dual_lstm.CsmTn: m_tn + sm_tn,
        dual_lstm.CsmUk: votes + sm_tn,
    }
    items = lesson().items
    query = Query(History.of(history, [0, 60, 120, 9000, 9060], [1] * 5), Context(9100), Pool(items.live), False)
    for kind, scores in expected.items():
        ranking = kind(items, Advisor(items), state).rank(query, SIZE)
        assert ranking.scores[np.argsort(ranking.rows)] == pytest.approx(scores, abs=1e-5)


def test_the_model_is_trained_once_for_all_four_and_again_for_another_log():
    reports = []
    shared = lesson(report=lambda share, doing: reports.append(share))
    for kind in dual_lstm.MTn, dual_lstm.SmTn, dual_lstm.CsmTn, dual_lstm.CsmUk:
        kind.fit(replace(shared))
    assert reports.count(0) == 1
    dual_lstm.MTn.fit(replace(shared, log=shared.log[:300]))
    assert reports.count(0) == 2


@pytest.mark.parametrize(("options", "width"), [({}, 32), ({"dual_lstm_size": "paper"}, 256)])
def test_the_size_is_small_unless_the_papers_is_chosen(options, width, monkeypatch):
    monkeypatch.setattr(gradient_training, "MAX_STEPS", 1)
    state = dual_lstm.CsmTn.fit(lesson(options=options))
    assert state["general"].shape == state["contextual"].shape == (SIZE + 1, width)


def test_the_stored_peers_hold_no_place_that_only_one_visitor_went_to():
    visitors = np.arange(12)
    rows = np.column_stack([visitors % 2, 2 + visitors % 2, 10 + visitors, 10 + visitors])
    log = Log.of(np.repeat(visitors, 4), rows.ravel(), np.arange(48))
    state = dual_lstm.CsmUk.fit(lesson(log))
    stored = part("peers", state)
    assert len(stored["preferences"]) == 2
    assert set(state["known"][stored["ids"] - 1]) == {0, 1, 2, 3}


def test_a_stored_model_does_not_depend_on_the_visitors_numbers():
    first = lesson()
    second = replace(first, log=replace(first.log, visitors=first.log.visitors * 7919 + 10**15))
    assert versions.pack(dual_lstm.CsmUk.fit(first)) == versions.pack(dual_lstm.CsmUk.fit(second))
