"""What counting alone tells: how popular each item is, when, and which are viewed together."""

from typing import Any

import numpy as np

from recommender.learning.arrays import NO_ROWS, Array, State, distinct, grown
from recommender.learning.items import Items
from recommender.learning.log import Log

REACH = 8  # events this far apart in one history still count as together
NEIGHBOURS_KEPT = 100
BACKWARDS = 0.7
DAY_PARTS = 8
REGULAR_ITEMS, MIN_REGULARS, CIRCLES, CIRCLE_EVENTS = 10, 100, 64, 1_000_000
POPULARITY = ("popular_ever", "popular_lately", "popular_now", "audience", "loyalty", "unclicked", "unexposed")


def count(items: Items, log: Log, views: Array | None = None) -> State:
    """`views` adds views that belong to no visitor, by row."""
    log, size = log.liked(), len(items)
    clicks = np.bincount(log.rows, minlength=size)
    anonymous = np.zeros(size) if views is None else views

    offered = max(int(items.live.sum()), 1)

    def rate(half_life: float, counted: Array | float = 1) -> Array:
        weights = log.recency(half_life) * log.strengths * counted
        sums = np.bincount(log.rows, weights, size) + anonymous
        return np.log1p(4 * offered * sums / (sums[items.live].sum() + offered / 4))

    first = log.earlier_visits == 0
    audience = np.bincount(log.rows[first], minlength=size)
    first_click = np.full(size, np.inf)
    first_click[log.rows[::-1]] = log.times[::-1]
    since = np.fmin(np.where(np.isnan(items.listed_at), items.added_at, items.listed_at), first_click)
    # The clicks that an average item has had since this one appeared: few means new, many with none means stale.
    exposure = (len(log) - log.times.searchsorted(since)) / max(size, 1)
    columns = {
        "popular_ever": rate(1),
        "popular_lately": rate(0.1, log.novelty()),
        "popular_now": rate(0.015),
        "audience": rate(0.5, first),
        "loyalty": np.log((clicks + 1) / (audience + 1)),
        "unclicked": clicks == 0,
        "unexposed": 1 / (1 + exposure),
    }
    return {
        "popularity": np.column_stack([columns[name] for name in POPULARITY]).astype(np.float32),
        "first_click": first_click,
        "timing": _timing(items, log),
        "circles": _circles(log[first], size),
        **_together(log, size),
    }


def slot(hours: Any, weekend: Any) -> Any:
    """The number of a part of the week, as a float, for one time or an array of them."""
    return hours // (24 / DAY_PARTS) + DAY_PARTS * weekend


def _timing(items: Items, log: Log) -> Array:
    """How much likelier than usual each item is in each part of the week, leaning on its kind where counts are few."""
    slots, size = 2 * DAY_PARTS, len(items)
    counts = np.bincount(log.rows * slots + slot(*items.clock.hours(log.times)).astype(int), minlength=size * slots)
    counts = counts.reshape(size, slots).astype(np.float32)
    usual = (counts.sum(0) + 1) / (counts.sum() + slots)
    kinds = np.unique(items.codes[:, 0], return_inverse=True)[1] if items.codes.shape[1] else np.zeros(size, int)
    of_kind = np.zeros((size, slots), np.float32)
    np.add.at(of_kind, kinds, counts)
    expected = ((of_kind + 20 * usual) / (of_kind.sum(1, keepdims=True) + 20))[kinds]
    return np.log((counts + 8 * expected) / (counts.sum(1, keepdims=True) + 8) / usual).astype(np.float16)


def _circles(first_visits: Log, size: int) -> Array:
    """Vectors whose products are large for items that the same regular visitors know, however far apart in time."""
    from scipy import sparse

    first_visits = first_visits[-CIRCLE_EVENTS:]
    _, visitors, known = np.unique(first_visits.visitors, return_inverse=True, return_counts=True)
    regular = known >= REGULAR_ITEMS
    # Where most visitors pass by once, the few regulars do not speak for them.
    if regular.sum() < MIN_REGULARS or regular[visitors].mean() < 0.5:
        return np.zeros((size, 0), np.float32)
    rows = first_visits.rows
    weights = (known[visitors] * (np.bincount(rows)[rows] + 5)) ** -0.5
    table = sparse.csc_array((weights.astype(np.float32), (rows, visitors)), (size, len(known)))[:, regular]
    # Subspace iteration: a truncated SVD, up to a rotation that products do not notice.
    basis = np.random.default_rng(0).normal(size=(table.shape[1], CIRCLES)).astype(np.float32)
    for _ in range(12):
        basis = np.linalg.qr(table.T @ (table @ basis))[0]
    return table @ basis


def _together(log: Log, size: int) -> State:
    from scipy import sparse

    order = log.by_visitor
    rows, depth = log.rows[order].astype(np.int32), log.depth[order]
    weights = ((0.1 + log.recency(0.2)) * np.sqrt(log.strengths) * log.novelty())[order]

    def pairs(gap: int) -> sparse.csr_array:
        later = np.flatnonzero(depth >= gap)
        later = later[rows[later] != rows[later - gap]]
        return sparse.csr_array((weights[later] / np.float32(gap), (rows[later - gap], rows[later])), (size, size))

    forwards = next_ones = pairs(1)
    for gap in range(2, REACH + 1):
        forwards = forwards + pairs(gap)
    both = (forwards + BACKWARDS * forwards.T).tocsr()
    owners = np.repeat(np.arange(size, dtype=np.int32), np.diff(both.indptr))
    both.data = both.data**0.8
    shares = both.data / (both.sum(1)[owners] + 1)
    order = np.argsort(owners - shares.astype(float))
    kept = order[np.arange(len(order)) - both.indptr[owners] < NEIGHBOURS_KEPT]
    owners, others = owners[kept], both.indices[kept].astype(np.int32)
    following = next_ones[owners, others] / (next_ones.sum(1)[owners] + 1) if len(kept) else np.zeros(0)
    return {
        "starts": np.r_[0, np.cumsum(np.bincount(owners, minlength=size))],
        "others": others,
        "following": following.astype(np.float16),
        "shares": shares[kept].astype(np.float32),
    }


class Statistics:
    def __init__(self, state: State) -> None:
        self.popularity, self.timing, self.first_click = state["popularity"], state["timing"], state["first_click"]
        self.starts, self.others, self.shares = state["starts"], state["others"], state["shares"]
        self.following, self.circles = state["following"], state["circles"]

    def extend(self, size: int) -> None:
        """Make room for items that came after the counting. They have had no clicks and no exposure."""
        known = len(self.popularity)
        self.popularity, self.timing = grown(self.popularity, size), grown(self.timing, size)
        self.popularity[known:, [POPULARITY.index("unclicked"), POPULARITY.index("unexposed")]] = 1
        self.circles = grown(self.circles, size)
        self.first_click = np.pad(self.first_click, (0, size - known), constant_values=np.inf)
        self.starts = np.pad(self.starts, (0, size - known), mode="edge")

    def viewed_with(self, rows: Array, weights: Array) -> tuple[Array, Array]:
        """Items viewed with any of `rows`, ascending, with a line of scores for each line of `weights`.

        Two more lines follow: the strongest single link, and how often the item comes right after the last row.
        """
        ends = self.starts[1:][rows]
        lengths = ends - self.starts[rows]
        sources = np.arange(len(rows)).repeat(lengths)
        if not len(sources):
            return NO_ROWS, np.zeros((len(weights) + 2, 0), np.float32)
        entries = np.arange(len(sources)) + (ends - lengths.cumsum())[sources]
        others = self.others[entries].astype(np.int64)
        found = distinct(others)
        table = np.zeros((len(rows), len(found)), np.float32)
        columns, last = found.searchsorted(others), len(others) - int(lengths[-1])
        table[sources, columns] = self.shares[entries]
        scores = np.zeros((len(weights) + 2, len(found)), np.float32)
        scores[:-2], scores[-2] = weights.dot(table), table.max(0)
        scores[-1][columns[last:]] = self.following[entries[last:]]
        return found, scores
