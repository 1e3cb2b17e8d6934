"""What a method is asked: a history, a context, and which items it may answer with."""

import time
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from recommender.learning.arrays import NO_ROWS, Array, among, distinct, without

HISTORY_LIMIT = 1000
STRENGTHS = {"view": 1.0, "visit": 2.0, "save": 3.0, "enquiry": 4.0, "dismiss": -1.0}
CONTEXT_LABELS = ("device", "browser", "referrer", "country", "region", "weather")
NARROW_SHARE = 0.25


@dataclass(slots=True)
class Context:
    time: float = field(default_factory=time.time)
    latitude: float | None = None
    longitude: float | None = None
    weather: str | None = None
    device: str | None = None
    browser: str | None = None
    referrer: str | None = None
    country: str | None = None
    region: str | None = None

    def labels(self) -> dict[str, str] | None:
        """What an event stores of its context."""
        return {name: value for name in CONTEXT_LABELS if (value := getattr(self, name))} or None


@dataclass(slots=True)
class History:
    """A visitor's events, oldest first, with the dismissed items set apart."""

    rows: Array
    times: Array
    strengths: Array
    dismissed: Array

    @classmethod
    def of(cls, rows: Any = (), times: Any = (), strengths: Any = ()) -> "History":
        rows, times = np.asarray(rows, np.int64), np.asarray(times, float)
        strengths = np.asarray(strengths, np.float32)
        liked = strengths > 0
        if np.count_nonzero(liked) == len(liked):
            return cls(rows, times, strengths, NO_ROWS)
        # Saving or enquiring after a dismissal takes it back; merely opening the page again does not.
        decided = np.flatnonzero((strengths < 0) | (strengths >= STRENGTHS["save"]))
        verdicts = dict(zip(rows[decided].tolist(), liked[decided].tolist(), strict=True))
        dismissed = np.array([row for row, liking in verdicts.items() if not liking], np.int64)
        liked &= ~among(rows, np.sort(dismissed))
        return cls(rows[liked], times[liked], strengths[liked], dismissed)

    def __len__(self) -> int:
        return len(self.rows)


class Pool:
    """The items that are on offer under some filters. Pools are shared between requests."""

    def __init__(self, mask: Array) -> None:
        self.mask = mask
        self.rows = np.flatnonzero(mask)
        self.share = len(self.rows) / max(len(mask), 1)
        self.narrow = self.share < NARROW_SHARE  # an approximate index would miss these, and a scan is quick
        self.memo: dict[Any, Any] = {}  # orders that methods have worked out for this pool

    def keep(self, rows: Array, barred: Array) -> Array:
        """Those of the rows that are in the pool and not among `barred`, which is ascending."""
        return without(rows[self.mask[rows]], barred)


@dataclass
class Query:
    history: History
    context: Context
    pool: Pool
    exclude_seen: bool = True
    excluded: Array = field(default_factory=lambda: NO_ROWS)
    wishes: dict[str, Any] = field(default_factory=dict)  # for the catalog's advisor and its own methods

    @cached_property
    def seen(self) -> Array:
        return distinct(self.history.rows)

    @cached_property
    def barred(self) -> Array:
        """Rows of the pool that this query may not return, ascending."""
        seen = self.seen if self.exclude_seen else NO_ROWS
        if not len(self.excluded) and not len(self.history.dismissed):
            return seen
        return distinct(np.concatenate([seen, self.excluded, self.history.dismissed]))

    def allows(self, rows: Array) -> Array:
        return self.pool.mask[rows] & ~among(rows, self.barred)

    def allowed_rows(self) -> Array:
        return without(self.pool.rows, self.barred)
