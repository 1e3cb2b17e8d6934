"""The other visitors that CSM-UK consults: for each, a set of items and a general preference."""

from typing import TYPE_CHECKING

import numpy as np

from recommender.learning.arrays import Array, State, among, best, unit
from recommender.learning.log import Log
from recommender.learning.papers.clicks import numbered

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NEAREST = 5
MAX_VISITORS = 10_000  # the latest ones
POOL_SIZE, MIN_SHARERS = 5, 2


class Peers:
    def __init__(self, state: State, size: int) -> None:
        """`size` is the number of rows of the embedding tables, by which items are numbered."""
        from scipy import sparse

        self.preferences, self.sizes = state["preferences"], np.diff(state["starts"])
        entries = np.ones(len(state["ids"]), np.float32), state["ids"], state["starts"]
        self.went = sparse.csr_array(entries, (len(self.sizes), size))
        self.came = self.went.T.tocsr()

    def similarities(self, ids: Array, preference: Array) -> Array:
        """Of someone who went to these distinct items, with each peer."""
        shared = np.bincount(self.came[ids].indices, minlength=len(self.sizes))
        return shared / np.sqrt(len(ids) * self.sizes) + self.preferences @ preference

    def votes(self, ids: Array, preference: Array) -> Array:
        """For each item, the mean similarity of those among the nearest peers who went there."""
        similarities = self.similarities(ids, preference)
        nearest = best(similarities, NEAREST)
        went = self.went[nearest]
        return similarities[nearest] @ went / went.sum(0).clip(1)


def visitors(log: Log, known: Array, general: Array) -> State:
    from scipy import sparse

    log = log.liked()
    log = log[among(log.rows, known)][::-1]
    _, last_events, owners = np.unique(log.visitors, return_index=True, return_inverse=True)
    entries = np.ones(len(log), np.float32), (owners, numbered(log.rows, known))
    visits = sparse.csr_array(entries, (len(last_events), len(general)))
    return _described(visits[np.argsort(last_events)[:MAX_VISITORS]], general)


def pool(state: State, general: Array) -> State:
    """Peers that are safe to store: groups of five alike visitors, with the items that two or more of them share.

    A few places are enough to recognise a person, and a stored model outlives a request to be erased.
    """
    from scipy import sparse

    peers, groups = Peers(state, len(general)), []
    free = np.ones(len(peers.sizes), bool)
    for first in np.argsort(-peers.sizes, kind="stable"):
        if free[first] and free.sum() >= POOL_SIZE:
            alike = peers.similarities(peers.went[[first]].indices, peers.preferences[first])
            groups.append(best(np.where(free, alike, -np.inf), POOL_SIZE))
            free[groups[-1]] = False
    members = np.array(groups, np.int64).ravel()
    entries = np.ones(len(members), np.float32), (np.arange(len(members)) // POOL_SIZE, members)
    sharers = sparse.csr_array(entries, (len(groups), len(free))) @ peers.went
    shared = (sharers >= MIN_SHARERS).astype(np.float32)
    return _described(shared[np.diff(shared.indptr) > 0], general)


def _described(visits: "csr_array", general: Array) -> State:
    visits.sort_indices()
    return {"starts": visits.indptr, "ids": visits.indices, "preferences": unit(visits @ general)}
