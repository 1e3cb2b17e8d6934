"""A history boiled down to its distinct items, weighted in a few ways."""

from dataclasses import dataclass

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.clock import Clock
from recommender.learning.queries import HISTORY_LIMIT, Query

ITEMS_KEPT = 100
LAST, RECENT, ALL, TIMELY = range(4)
SPANS = ("last", "recent", "all", "timely")
FADING = (np.array([0.0, 0.75, 0.995, 0.995])[:, None] ** np.arange(HISTORY_LIMIT)[::-1]).astype(np.float32)
FADING[FADING < 1e-9] = 0


@dataclass(slots=True)
class Taste:
    rows: Array  # by their latest event, oldest first
    weights: Array  # a line for each of `SPANS`, summing to one
    hours_apart: Array  # for each event, between its time of day and the query's
    same_kind_of_day: Array
    hour: float
    weekend: bool

    @classmethod
    def of(cls, query: Query, clock: Clock) -> "Taste":
        history = query.history
        hours, weekends = clock.hours(np.concatenate([history.times, [query.context.time]]))
        hour, weekend = hours.item(-1), weekends.item(-1)
        apart, alike = abs((hours[:-1] + (12 - hour)) % 24 - 12), weekends[:-1] == weekend
        rows, weights = history.rows, FADING[:, HISTORY_LIMIT - len(history) :] * history.strengths
        weights[TIMELY] *= np.where(alike, 1, 0.3) * np.exp(apart * apart / -12)
        if len(query.seen) < len(rows):
            which, latest = query.seen.searchsorted(rows), np.zeros(len(query.seen), np.int64)
            latest[which] = np.arange(len(rows))
            order = latest.argsort()
            rows, weights = (
                query.seen[order],
                np.array([np.bincount(which, line) for line in weights], np.float32)[:, order],
            )
            # An office visited daily says less about taste than its count suggests.
            weights[ALL:] **= 0.5
        rows, weights = rows[-ITEMS_KEPT:], weights[:, -ITEMS_KEPT:]
        weights /= weights.sum(1, keepdims=True) + np.float32(1e-12)
        return cls(rows, weights, apart, alike, hour, weekend)
