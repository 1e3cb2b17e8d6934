"""Nearest items by inner product and by distance, under a query's filters."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from recommender.learning.arrays import Array, best, distinct, unit, without
from recommender.learning.items import Items
from recommender.learning.queries import Query

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

MAX_FETCH = 1000  # asking an index for more is slower than a scan
SCANNED_UP_TO, CELLS_PROBED = 20_000, 6


class Cells:
    """A rough index in memory, for vectors that are not in pgvector yet: look only in the most promising cells."""

    def __init__(self, vectors: Array) -> None:
        random, count = np.random.default_rng(0), int(len(vectors) ** 0.5)
        sample = vectors[random.choice(len(vectors), 30 * count, replace=False)]
        self.centres = sample[:count].copy()
        for _ in range(4):
            np.add.at(self.centres, self._cells_of(sample), sample)
            self.centres = unit(self.centres)
        cells = self._cells_of(vectors)
        self.rows = np.argsort(cells, kind="stable")
        self.vectors, self.starts = vectors[self.rows], cells[self.rows].searchsorted(np.arange(count + 1)).tolist()

    def _cells_of(self, vectors: Array) -> Array:
        return np.concatenate([(part @ self.centres.T).argmax(1) for part in np.array_split(vectors, 50)])

    def __call__(self, vector: Array, count: int) -> Array:
        spans = [slice(*self.starts[cell : cell + 2]) for cell in best(self.centres @ vector, CELLS_PROBED).tolist()]
        scores = np.concatenate([self.vectors[span] @ vector for span in spans])
        return np.concatenate([self.rows[span] for span in spans])[best(scores, count)]


class Space:
    """A vector for every item. Serving attaches the pgvector table that holds them as `index`."""

    def __init__(self, items: Items, vectors: Array) -> None:
        self.items, self.vectors = items, vectors
        self.index: Callable[[Array, int], Array] | None = None

    def nearest(self, vector: Array, query: Query, count: int, barred: Array | None = None) -> Array:
        """Up to `count` allowed rows with the largest inner product, best first."""
        pool, barred = query.pool, query.barred if barred is None else barred
        if not self.index and len(self.vectors) > SCANNED_UP_TO:
            self.index = Cells(self.vectors)
        if self.index and not pool.narrow:
            found = self.index(vector, min(int((count + len(barred)) / pool.share**1.5), MAX_FETCH))
            if len(self.items.changed):
                found = distinct(np.concatenate([found, self.items.changed]))
            found = pool.keep(found, barred)
            if len(found) >= count:
                return found[best(self.vectors.take(found, 0).dot(vector), count)]
        scores = self.vectors[pool.rows] @ vector if pool.narrow else (self.vectors @ vector)[pool.rows]
        found = pool.rows[best(scores, count + len(barred))]
        return without(found, barred)[:count]


class Map:
    def __init__(self, items: Items) -> None:
        self.items = items
        self.located = np.flatnonzero(~np.isnan(items.points[:, 0]))
        self.points = items.points[self.located]

    @cached_property
    def tree(self) -> "cKDTree":
        from scipy.spatial import cKDTree

        return cKDTree(self.points, balanced_tree=False)

    def nearest(self, point: Array, query: Query, count: int, barred: Array) -> Array:
        pool = query.pool
        fetch = int((count + min(len(barred), count)) / max(pool.share, 1e-9))
        if pool.narrow or fetch >= len(self.located):
            found = pool.rows
        else:
            found = self.located[self.tree.query(point, fetch)[1]]
            if not len(self.items.changed):
                return pool.keep(found, barred)[:count]
            found = distinct(np.concatenate([found, self.items.changed]))
        found = pool.keep(found[~np.isnan(self.items.points[found, 0])], barred)
        return found[best(-((self.items.points[found] - point) ** 2).sum(1), count)]
