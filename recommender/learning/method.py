"""The one interface of the default, the papers' methods and the baselines."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, ClassVar, Self

import numpy as np

from recommender.learning.advice import Advisor
from recommender.learning.arrays import Array, State, best
from recommender.learning.items import Items
from recommender.learning.log import Log
from recommender.learning.neighbours import Space
from recommender.learning.queries import Query


class Reason(IntEnum):
    ON_OFFER = 0
    SIMILAR = 1
    VIEWED_TOGETHER = 2
    SEEN_BEFORE = 3
    NEAR_VIEWED = 4
    NEAR_YOU = 5
    NEW = 6
    POPULAR = 7
    FOLLOWS_HISTORY = 8
    PROMOTED = 9


@dataclass(slots=True)
class Ranking:
    """Candidates in any order, with their scores and why each is there."""

    rows: Array
    scores: Array
    reasons: Array
    signals: dict[str, Array] | None = None  # what the scores were made from, when a query wishes to "explain"

    def __getitem__(self, chosen: Array | slice) -> "Ranking":
        signals = self.signals and {name: line[chosen] for name, line in self.signals.items()}
        return Ranking(self.rows[chosen], self.scores[chosen], self.reasons[chosen], signals)

    @classmethod
    def top(cls, scores: Array, query: Query, count: int, reason: Reason) -> "Ranking":
        """The best allowed items, given a score for every row of the catalog."""
        rows = query.allowed_rows()
        rows = rows[best(scores[rows], count)]
        return cls(rows, scores[rows], np.full(len(rows), reason))


@dataclass
class Lesson:
    """All that a method may learn from."""

    items: Items
    log: Log
    advisor: Advisor
    views: Array | None = None  # by row, from people who are not followed
    seed: int = 0
    options: dict[str, Any] = field(default_factory=dict)
    report: Callable[[float, str], None] = lambda share, doing: None

    def on_offer(self, events: Array) -> Array:
        """Which items could have been shown around these events: the live ones, and those since withdrawn."""
        mask = self.items.live.copy()
        if len(events):
            mask[self.log.rows[events[0] :]] = True
        return mask


class Method(ABC):
    """A method is its `state`, a dict of arrays. Given that, it ranks with numpy alone."""

    name: ClassVar[str]
    label: ClassVar[str]
    log_odds: ClassVar[bool] = False  # whether scores are log-odds, on which boosts and variety are defined
    needs_training: ClassVar[bool] = True  # if not, `fit` is cheap enough for a web process and ignores the log

    def __init__(self, items: Items, advisor: Advisor, state: State) -> None:
        self.items, self.advisor, self.state = items, advisor, state
        self.spaces: dict[str, Space] = {}  # stored in pgvector, under these names

    @classmethod
    @abstractmethod
    def fit(cls, lesson: Lesson) -> State: ...

    @abstractmethod
    def rank(self, query: Query, count: int) -> Ranking:
        """At least `count` rows that the query allows, or all of them if there are fewer."""

    def update(self, rows: Array) -> None:  # noqa: B027
        """Catch up with items that were added or edited after training."""

    @property
    def learned(self) -> bool:
        """False when there was too little to learn from, which makes its lists fallbacks."""
        return True

    @classmethod
    def train(cls, lesson: Lesson) -> Self:
        return cls(lesson.items, lesson.advisor, cls.fit(lesson))

    def refit(self, lesson: Lesson) -> Self:
        """This method trained on a longer log of the same items."""
        return self.train(lesson)
