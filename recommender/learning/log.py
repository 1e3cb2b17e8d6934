"""A click log as arrays, in time order."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.queries import CONTEXT_LABELS, HISTORY_LIMIT, Context, History


@dataclass(frozen=True)
class Log:
    visitors: Array  # any whole numbers
    rows: Array
    times: Array
    strengths: Array
    situations: Array  # each event's place in `contexts`
    contexts: list[dict[str, str]] = field(default_factory=lambda: [{}])

    @classmethod
    def of(cls, visitors: Any = (), rows: Any = (), times: Any = (), strengths: Any = 1) -> "Log":
        """A log with no context. The events must be in time order."""
        rows = np.asarray(rows, np.int64)
        strengths = np.broadcast_to(np.asarray(strengths, np.float32), len(rows))
        return cls(np.asarray(visitors, np.int64), rows, np.asarray(times, float), strengths, np.zeros_like(rows))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: slice | Array) -> "Log":
        columns = (self.visitors, self.rows, self.times, self.strengths, self.situations)
        visitors, rows, times, strengths, situations = (column[chosen] for column in columns)
        return Log(visitors, rows, times, strengths, situations, self.contexts)

    def liked(self) -> "Log":
        return self if (self.strengths > 0).all() else self[self.strengths > 0]

    @cached_property
    def by_visitor(self) -> Array:
        """Event numbers, with each visitor's together and in time order."""
        return np.argsort(self.visitors, kind="stable")

    @cached_property
    def place(self) -> Array:
        """Where each event stands in `by_visitor`."""
        place = np.empty(len(self), np.int64)
        place[self.by_visitor] = np.arange(len(self))
        return place

    @cached_property
    def depth(self) -> Array:
        """How many events of the same visitor came before each."""
        grouped = self.visitors[self.by_visitor]
        return self.place - grouped.searchsorted(grouped)[self.place]

    @cached_property
    def earlier_visits(self) -> Array:
        """How often each event's visitor had met its item before."""
        order = np.lexsort((self.rows, self.visitors))
        fresh = np.ones(len(self), bool)
        fresh[1:] = (np.diff(self.visitors[order]) != 0) | (np.diff(self.rows[order]) != 0)
        steps, visits = np.arange(len(self)), np.empty(len(self), np.int32)
        visits[order] = steps - np.maximum.accumulate(steps * fresh)
        return visits

    def novelty(self) -> Array:
        """A weight that falls with each return, so that one visitor's daily round does not drown others' choices."""
        return 1 / (1 + self.earlier_visits.astype(np.float32))

    def recency(self, half_life: float) -> Array:
        """A weight that halves with every `half_life` share of the log. Old logs thus train as well as fresh ones."""
        return np.exp2(np.linspace(-1 / half_life, 0, len(self), dtype=np.float32))

    def cases(self, start: int = 0, stop: int | None = None) -> Array:
        """The events in a range that can be predicted: liked ones with something before them."""
        return start + np.flatnonzero((self.depth[start:stop] > 0) & (self.strengths[start:stop] > 0))

    def history_before(self, event: int) -> History:
        place = self.place[event]
        earlier = self.by_visitor[place - min(self.depth[event], HISTORY_LIMIT) : place]
        return History.of(self.rows[earlier], self.times[earlier], self.strengths[earlier])

    def context_of(self, event: int) -> Context:
        labels = self.contexts[self.situations[event]]
        known: dict[str, Any] = {name: labels.get(name) for name in CONTEXT_LABELS}
        return Context(float(self.times[event]), **known)
