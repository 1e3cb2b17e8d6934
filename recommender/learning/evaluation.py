"""Replay held-out events through a method, by the path that serves visitors."""

from dataclasses import dataclass

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.lists import make_list
from recommender.learning.log import Log
from recommender.learning.method import Method
from recommender.learning.queries import Pool, Query

LIST_LENGTH = 20


@dataclass
class Replay:
    ranks: Array  # of each case's real item, from 1; infinite if it was not in the list
    shown: set[int]

    def recall(self, cutoff: int = LIST_LENGTH) -> Array:
        return (self.ranks <= cutoff).astype(float)

    def reciprocal_rank(self, cutoff: int = LIST_LENGTH) -> Array:
        return np.where(self.ranks <= cutoff, 1 / self.ranks, 0)


def first_visits(log: Log, events: Array) -> Array:
    """Those of the events whose item was new to their visitor."""
    return events[log.earlier_visits[events] == 0]


def replay(method: Method, log: Log, events: Array, on_offer: Array, *, exclude_seen: bool) -> Replay:
    """Ask for a list before each event, knowing everything that its visitor did earlier."""
    pool, ranks, shown = Pool(on_offer), np.full(len(events), np.inf), set()
    for case, event in enumerate(events.tolist()):
        query = Query(log.history_before(event), log.context_of(event), pool, exclude_seen)
        rows = make_list(method, query, LIST_LENGTH).rows.tolist()
        shown.update(rows)
        if (real := log.rows[event]) in rows:
            ranks[case] = rows.index(real) + 1
    return Replay(ranks, shown)
