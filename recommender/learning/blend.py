"""The default method: candidates from several sources, ordered by one ranker."""

from typing import Self

import numpy as np

from recommender.learning import effects, encoder, ranker, statistics
from recommender.learning.advice import Advisor
from recommender.learning.arrays import Array, State, grown, nest, part
from recommender.learning.candidates import Candidates
from recommender.learning.items import Items
from recommender.learning.log import Log
from recommender.learning.method import Lesson, Method, Ranking, Reason
from recommender.learning.queries import Query
from recommender.learning.signals import Signals

NEWCOMER_BOOST = 0.2
DISMISSAL_PENALTY = 3.0
OTHER_MARKET_PENALTY, OUT_OF_MIND = 100.0, 0.001  # the weight of an event twenty back
# A reason is given only if its signal passes the mark, and the first that does is given.
REASONS = {
    Reason.SEEN_BEFORE: ("seen", 0.5),
    Reason.NEAR_YOU: ("near_you", 2.65),  # within 1 km
    Reason.VIEWED_TOGETHER: ("with_recent", 1.5),
    Reason.SIMILAR: ("shares_recent", 0.35),
    Reason.NEW: ("fresh", 0.55),  # under a fortnight
    Reason.NEAR_VIEWED: ("near_any", 2.65),
    Reason.POPULAR: ("popular_lately", 2.2),  # twice the average
}
WITH_HISTORY, WITHOUT_HISTORY = np.array([*REASONS, Reason.FOLLOWS_HISTORY]), np.array([*REASONS, Reason.ON_OFFER])


class Blend(Method):
    name, label = "blend", "Blend"
    log_odds = True

    def __init__(self, items: Items, advisor: Advisor, state: State) -> None:
        super().__init__(items, advisor, state)
        self.encoder = encoder.Encoder(items, part("encoder", state))
        self.statistics = statistics.Statistics(part("statistics", state))
        self.signals = Signals(items, advisor, self.encoder, self.statistics)
        self.candidates = Candidates(items, self.encoder, self.statistics, self.signals.listed_at)
        self.spaces = {"items": self.encoder.space}
        names = self.signals.names
        self.ranker = part("ranker", state) or {"linear": ranker.prior_weights(names, advisor)}
        # The catalog's signals come last. One that it has added since this model was trained gets no weight.
        self.ranker |= {name: grown(self.ranker[name], len(names)) for name in self.ranker.keys() & {"linear", "first"}}
        self.newcomer = [names.index("unclicked"), names.index("unexposed")]
        # The last mark is one that every candidate passes.
        self.reason_lines = np.array([*(names.index(name) for name, _ in REASONS.values()), 0])
        self.reason_marks = np.array([*(mark for _, mark in REASONS.values()), -np.inf], np.float32)[:, None]

    @classmethod
    def untrained(cls, items: Items, advisor: Advisor, log: Log, views: Array | None = None) -> Self:
        """The no-model list: content, distance and counts. Any process can build it, without torch."""
        state = nest("encoder", encoder.initial_state(items, seed=0))
        return cls(items, advisor, state | nest("statistics", statistics.count(items, log, views)))

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        from recommender.learning import blend_training

        return blend_training.finish(blend_training.fit(cls, lesson), lesson)

    @classmethod
    def rehearse(cls, lesson: Lesson) -> Self:
        """Like `train`, with less time spent on the newest events, for a model that `refit` will finish."""
        from recommender.learning import blend_training

        state = blend_training.finish(blend_training.fit(cls, lesson), lesson, quickly=True)
        return cls(lesson.items, lesson.advisor, state)

    def refit(self, lesson: Lesson) -> Self:
        from recommender.learning import blend_training

        return type(self)(lesson.items, lesson.advisor, blend_training.finish(self.state, lesson))

    @property
    def learned(self) -> bool:
        return "ranker.linear" in self.state

    def update(self, rows: Array) -> None:
        self.encoder.update(rows)
        self.candidates.map.update(rows)
        self.statistics.extend(len(self.items))
        listed_at = np.minimum(self.items.listed_at, self.statistics.first_click)
        self.signals.listed_at = self.candidates.listed_at = listed_at

    def measure(self, query: Query, count: int) -> tuple[Array, Array]:
        """Candidates and their signals."""
        rows, evidence = self.candidates.find(query, count, self.advisor)
        if not len(rows):
            return rows, np.zeros((len(self.signals.names), 0), np.float32)
        return rows, self.signals.measure(query, rows, evidence, self.advisor)

    def rank(self, query: Query, count: int) -> Ranking:
        rows, signals = self.measure(query, count)
        scores = ranker.score(signals.T, self.ranker) + self.advisor.steer(query, rows)
        if self.learned:
            scores += NEWCOMER_BOOST * signals[self.newcomer[0]] * signals[self.newcomer[1]]
        if len(dismissed := query.history.dismissed[-50:]):
            weights = np.full((1, len(dismissed)), len(dismissed) ** -0.5)
            scores -= DISMISSAL_PENALTY * self.signals.likeness(rows, dismissed, weights)[0]
        if len(query.history):
            market = signals[self.signals.lines["market"]]
            scores[market[0] + market[1] < OUT_OF_MIND] -= OTHER_MARKET_PENALTY
        passed = signals.take(self.reason_lines, 0) > self.reason_marks
        reasons = (WITH_HISTORY if len(query.history) else WITHOUT_HISTORY)[passed.argmax(0)]
        explained = dict(zip(self.signals.names, signals, strict=True)) if "explain" in query.wishes else None
        if explained:
            explained |= effects.by_group(signals, scores, self.ranker, self.signals.lines)
        return Ranking(rows, scores, reasons, explained)
