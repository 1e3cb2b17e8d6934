"""The dual LSTM paper's protocol: five folds by visitor, with the second half of each test session predicted."""

from dataclasses import dataclass

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.lists import make_list
from recommender.learning.log import Log
from recommender.learning.method import Method
from recommender.learning.protocols.metrics import CONFIDENCE, LIST_METRICS, Estimate, list_metrics, paired_p_value
from recommender.learning.protocols.studies import CannotEvaluate, Study
from recommender.learning.protocols.tables import Cell, Table
from recommender.learning.queries import HISTORY_LIMIT, Context, History, Pool, Query
from recommender.learning.sessions import session_numbers

FOLDS, LIST_LENGTH = 5, 5
BASELINE = "-skip-gram"
USUAL_METHODS = [name + suffix for name in ("m-tn", "sm-tn", "csm-tn", "csm-uk-exact") for suffix in ("", BASELINE)]
COLUMNS = [f"{metric}@{LIST_LENGTH}" for metric in LIST_METRICS]


@dataclass(frozen=True)
class Case:
    visitor: int
    history: History  # the first halves of this session and of the visitor's earlier ones
    context: Context
    wanted: set[int]


def halves(log: Log) -> list[Array]:
    """The second half of each session that has one, as event numbers. The middle of an odd session is known."""
    sessions = np.split(log.by_visitor, np.flatnonzero(np.diff(session_numbers(log))) + 1)
    return [events[(len(events) + 1) // 2 :] for events in sessions if len(events) > 1]


def cases_of(log: Log, study: Study) -> list[Case]:
    hidden = halves(log)
    known = np.setdiff1d(np.arange(len(log)), np.concatenate(hidden))
    told, cases = log[known], []
    for events in study.some(hidden):
        last = int(known.searchsorted(log.by_visitor[log.place[events[0]] - 1]))
        earlier = told.by_visitor[told.place[last] - told.depth[last] : told.place[last] + 1][-HISTORY_LIMIT:]
        history = History.of(told.rows[earlier], told.times[earlier], told.strengths[earlier])
        cases.append(Case(log.visitors[events[0]], history, log.context_of(events[0]), set(log.rows[events].tolist())))
    return cases


def score(method: Method, cases: list[Case], pool: Pool) -> Array:
    """Each metric in percent, averaged over a visitor's sessions and then over visitors."""
    lists = (make_list(method, Query(case.history, case.context, pool, False), LIST_LENGTH) for case in cases)
    scores = [list_metrics(top.rows.tolist(), case.wanted, LIST_LENGTH) for top, case in zip(lists, cases, strict=True)]
    _, visitors, sessions = np.unique([case.visitor for case in cases], return_inverse=True, return_counts=True)
    return 100 * np.average(scores, axis=0, weights=1 / sessions[visitors])


def folds_of(log: Log, seed: int) -> Array:
    """Each event's fold. Visitors who have something to predict are dealt out first, so every fold gets its share."""
    visitors, first, owners = np.unique(log.visitors, return_index=True, return_inverse=True)
    testable = np.isin(visitors, [log.visitors[events[0]] for events in halves(log)])
    if testable.sum() < FOLDS:
        raise CannotEvaluate(
            f"Five folds need five visitors with a session of two events or more, and there are {testable.sum()}."
        )
    shuffled = np.random.default_rng(seed).permutation(np.argsort(first))
    return np.argsort(shuffled[np.argsort(~testable[shuffled], kind="stable")])[owners] % FOLDS


def run(study: Study) -> list[Table]:
    methods, log = study.methods(*USUAL_METHODS), study.log.liked()
    folds, pool = folds_of(log, study.seed), Pool(study.lesson(log).on_offer(np.arange(len(log))))
    scores, sessions = {name: np.zeros((FOLDS, len(COLUMNS))) for name in methods}, 0
    for fold in range(FOLDS):
        lesson, cases = study.lesson(log[folds != fold]), cases_of(log[folds == fold], study)
        sessions += len(cases)
        for name, kind in methods.items():
            study.report(f"Fold {fold + 1} of {FOLDS}: {name}")
            scores[name][fold] = score(kind.train(lesson), cases, pool)
    means: dict[str, list[Cell]] = {name: [Estimate.of(line) for line in table.T] for name, table in scores.items()}
    note = f"{sessions:,} test sessions. ± is the 95% confidence interval of the mean over the folds."
    tables = [Table("Five folds by visitor (%)", COLUMNS, means, note, "bars", decimals=2)]
    if tests := _t_tests(scores):
        note = "The difference in points, and its two-sided p-value over the folds. * is significant at 95%."
        tables.append(Table("Paired t-test", COLUMNS, tests, note))
    return tables


def _t_tests(scores: dict[str, Array]) -> dict[str, list[Cell]]:
    """Each method against its skip-gram twin if that was run, and otherwise against the first method."""

    def verdict(ours: Array, theirs: Array) -> str:
        p_value = paired_p_value(ours, theirs)
        return f"{(ours - theirs).mean():+.2f} p={p_value:.3f}{'*' if p_value < 1 - CONFIDENCE else ' '}"

    twins = {name: name + BASELINE for name in scores if name + BASELINE in scores}
    rivals = {name: twins.get(name, next(iter(scores))) for name in scores if name not in twins.values()}
    return {
        f"{name} − {rival}": list(map(verdict, scores[name].T, scores[rival].T))
        for name, rival in rivals.items()
        if name != rival
    }
