"""Train `blend` in stages, so that the ranker learns from events that its inputs have not seen."""

import copy
from typing import TYPE_CHECKING

import numpy as np

from recommender.learning import encoder, encoder_training, ranker, ranker_training, statistics
from recommender.learning.arrays import Array, State, among, nest, part
from recommender.learning.candidates import USUAL_COUNT
from recommender.learning.items import Items
from recommender.learning.log import Log
from recommender.learning.method import Lesson
from recommender.learning.queries import Pool, Query

if TYPE_CHECKING:
    from recommender.learning.blend import Blend

RANKER_SHARE, RANKER_CASES, MIN_RANKER_CASES = 0.3, (100, 36_000), 30
RETURNS_KEPT = 0.4
HIDDEN_SHARE, PERIODS = 0.1, 4
HARD_NEGATIVES, OTHER_NEGATIVES = 16, 31


def fit(blend: type["Blend"], lesson: Lesson) -> State:
    items, log, random = lesson.items, lesson.log, np.random.default_rng(lesson.seed)
    cases = log.cases()
    wanted = int(np.clip(len(cases) * RANKER_SHARE, *RANKER_CASES))
    # Returns to a known item are quickly learned. Thinning them makes room for more first visits.
    cases = cases[(log.earlier_visits[cases] == 0) | (random.random(len(cases)) < RETURNS_KEPT)]
    cases = cases[len(cases) - min(wanted, len(cases) // 2) :]
    if len(cases) < MIN_RANKER_CASES:
        return nest("encoder", encoder.initial_state(items, lesson.seed))

    # Some items are struck from the earlier events, so that the ranker meets new ones as often as a site does.
    hidden = random.random(len(items)) < HIDDEN_SHARE

    def before(event: int) -> Log:
        return log[np.flatnonzero(~hidden[log.rows[:event]])]

    weights = _encoder(lesson, before(cases[0]), 0, 0.3)
    state, batches = nest("encoder", weights), []
    # Counting afresh for each period keeps the counts about as recent as they are in service.
    for number, period in enumerate(np.array_split(cases, PERIODS)):
        lesson.report(0.3 + 0.3 * number / PERIODS, "Replaying recent visits for the ranker")
        staged = _as_if_new(items, hidden, log.times[period[0]])
        counts = statistics.count(staged, before(period[0]))
        inputs = blend(staged, lesson.advisor, state | nest("statistics", counts))
        batches.append(_examples(inputs, lesson, period, random))
    examples = ranker_training.Examples(*map(np.concatenate, zip(*batches, strict=True)))
    if len(examples.signals) >= MIN_RANKER_CASES // 2:
        lesson.report(0.6, "Training the ranker")
        prior = ranker.prior_weights(inputs.signals.names, lesson.advisor)
        state |= nest("ranker", ranker_training.train(examples, prior, lesson.seed))
    return state


def finish(state: State, lesson: Lesson, *, quickly: bool = False) -> State:
    """Give the ranker inputs that have learned from the whole log. The ranker itself stays."""
    if part("ranker", state):
        state = state | nest(
            "encoder", _encoder(lesson, lesson.log, 0.7, 1, part("encoder", state) if quickly else None)
        )
    return state | nest("statistics", statistics.count(lesson.items, lesson.log, lesson.views))


def _encoder(lesson: Lesson, log: Log, begun: float, done: float, start: State | None = None) -> State:
    """Train one from nothing, or briefly carry on from `start` with a leaning to the newest events."""
    passes, rate, half_life = (0.7, 0.002, 0.12) if start else (4, 0.004, 0.2)
    return encoder_training.train(
        lesson.items,
        log,
        start or encoder.initial_state(lesson.items, lesson.seed),
        passes=passes,
        rate=rate,
        half_life=half_life,
        seed=lesson.seed,
        report=lambda share: lesson.report(begun + share * (done - begun), "Training the session encoder"),
    )


def _as_if_new(items: Items, hidden: Array, time: float) -> Items:
    staged = copy.copy(items)
    staged.listed_at = np.where(hidden, np.maximum(items.listed_at, time), items.listed_at)
    staged.added_at = np.where(hidden, np.maximum(items.added_at, time), items.added_at)
    return staged


def _examples(inputs: "Blend", lesson: Lesson, cases: Array, random: np.random.Generator) -> ranker_training.Examples:
    """Each case's candidates, found and measured as in serving, and thinned to the likeliest and a sample."""
    log, width = lesson.log, 1 + HARD_NEGATIVES + OTHER_NEGATIVES
    pool = Pool(lesson.on_offer(cases))
    signals = np.zeros((len(cases), width, len(inputs.signals.names)), np.float32)
    offsets, seen = np.full((len(cases), width), -np.inf, np.float32), np.zeros((len(cases), width), bool)
    likely = inputs.signals.names.index("encoder")
    kept: list[int] = []
    for event in cases.tolist():
        query = Query(log.history_before(event), log.context_of(event), pool, exclude_seen=False)
        rows, table = inputs.measure(query, USUAL_COUNT)
        (real,) = np.nonzero(rows == log.rows[event])
        if len(real):
            others = np.argsort(-table[likely])
            others = others[others != real[0]]
            rest = others[HARD_NEGATIVES:]
            chosen = np.r_[real, others[:HARD_NEGATIVES], random.permutation(rest)[:OTHER_NEGATIVES]]
            at, size = len(kept), len(chosen)
            signals[at, :size], seen[at, :size] = table.T[chosen], among(rows[chosen], query.seen)
            offsets[at, :size] = 0
            offsets[at, 1 + HARD_NEGATIVES : size] = np.log(max(len(rest) / OTHER_NEGATIVES, 1))
            kept.append(event)
    count = len(kept)
    weights = np.sqrt(log.strengths[kept]) / np.where(seen[:count, 0], RETURNS_KEPT, 1).astype(np.float32)
    return ranker_training.Examples(signals[:count], offsets[:count], seen[:count], weights)
