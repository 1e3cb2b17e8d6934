"""Nearest items by inner product and by distance, under a query's filters."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from recommender.learning.arrays import NO_ROWS, Array, best, distinct, unit, without
from recommender.learning.items import Items
from recommender.learning.queries import Query

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

MAX_FETCH = 1000  # asking an index for more is slower than a scan
SCANNED_UP_TO, CELLS_PROBED = 20_000, 6
MOST_MOVED = 500  # with more items out of place, a new tree pays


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
        self.changed, self.changed_vectors = NO_ROWS, vectors[:0]

    def nearest(self, vector: Array, query: Query, count: int, barred: Array | None = None) -> Array:
        """Up to `count` allowed rows with the largest inner product, best first."""
        pool, barred = query.pool, query.barred if barred is None else barred
        if not self.index and len(self.vectors) > SCANNED_UP_TO:
            self.index = Cells(self.vectors)
        if self.index and not pool.narrow:
            fetch = min(int((count + len(barred)) / pool.share**1.5), MAX_FETCH)
            found = self.index(vector, fetch)
            if len(self.items.changed):
                found = distinct(np.concatenate([found, self._nearest_changed(vector, fetch)]))
            found = pool.keep(found, barred)
            if len(found) >= count:
                return found[best(self.vectors.take(found, 0).dot(vector), count)]
        scores = self.vectors[pool.rows] @ vector if pool.narrow else (self.vectors @ vector)[pool.rows]
        found = pool.rows[best(scores, count + len(barred))]
        return without(found, barred)[:count]

    def _nearest_changed(self, vector: Array, count: int) -> Array:
        """The index has these items as they were, or not at all. After a day's feed they can be thousands."""
        if self.changed is not self.items.changed:
            self.changed, self.changed_vectors = self.items.changed, self.vectors.take(self.items.changed, 0)
        return self.changed[best(self.changed_vectors.dot(vector), count)]


class Map:
    def __init__(self, items: Items) -> None:
        self.items = items
        self._plot()

    def _plot(self) -> None:
        self.plotted, self.moved = self.items.points.copy(), NO_ROWS
        self.located = np.flatnonzero(~np.isnan(self.plotted[:, 0]))
        vars(self).pop("tree", None)

    @cached_property
    def tree(self) -> "cKDTree":
        from scipy.spatial import cKDTree

        return cKDTree(self.plotted[self.located], balanced_tree=False)

    def update(self, rows: Array) -> None:
        """Note which of these added or edited items are not where the tree has them."""
        old = rows[rows < len(self.plotted)]
        in_place = np.isclose(self.items.points[old], self.plotted[old], rtol=0, equal_nan=True).all(1)
        self.moved = np.union1d(self.moved, np.setdiff1d(rows, old[in_place]))
        if len(self.moved) > MOST_MOVED:
            self._plot()

    def nearest(self, point: Array, query: Query, count: int, barred: Array) -> Array:
        pool = query.pool
        fetch = int((count + min(len(barred), count)) / max(pool.share, 1e-9))
        if pool.narrow or fetch >= len(self.located):
            found = pool.rows
        else:
            found = self.located[self.tree.query(point, fetch)[1]]
            if not len(self.moved):
                return pool.keep(found, barred)[:count]
            found = distinct(np.concatenate([found, self.moved]))
        found = pool.keep(found, barred)
        gaps = self.items.points.take(found, 0) - point
        squares = np.einsum("ij,ij->i", gaps, gaps)
        nearest = best(-squares, count)
        return found[nearest[~np.isnan(squares[nearest])]]
