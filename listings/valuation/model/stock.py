"""The homes that a model learned from, and how any home is described in their terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from listings.valuation.model.columns import Column
from listings.valuation.model.gaps import GapFiller
from listings.valuation.model.positions import Atlas
from listings.valuation.model.records import Array, Home

CANDIDATES = 448
LOCAL = 30


@dataclass(frozen=True)
class Description:
    values: Array
    """Standardised, with the gaps filled."""
    missing: Array
    blur: Array
    """The variance of each filled value."""
    doubt: Array
    """The variance that the filled values add to the price."""
    positions: Array
    exact: Array
    """Whether the position comes from coordinates."""
    nearest: Array
    distances: Array
    allowed: Array
    """False where a home is its own neighbour."""

    def local_mean(self, quantity: Array) -> Array:
        return local_mean(quantity, self.nearest, self.allowed)


def local_mean(quantity: Array, nearest: Array, allowed: Array) -> Array:
    weights = allowed[:, :LOCAL] / allowed[:, :LOCAL].sum(axis=1, keepdims=True)
    return np.einsum("nk,nk...->n...", weights, quantity[nearest[:, :LOCAL]])


def position(atlas: Atlas | None, homes: Sequence[Home], values: Array) -> tuple[Array, Array]:
    if atlas:
        return atlas.locate(homes)
    # Without a map, the leading columns (place names, type, area) say which homes are neighbours.
    leading = np.nan_to_num(np.pad(values, ((0, 0), (0, 3)))[:, :3])
    return leading, np.ones(len(homes), dtype=bool)


@dataclass(frozen=True)
class Stock:
    columns: list[Column]
    atlas: Atlas | None
    positions: Array
    values: Array
    """With the market's mean, zero, for what is unknown."""
    filler: GapFiller
    slopes: Array
    """Roughly what one deviation of each column does to the price, among neighbours."""

    @classmethod
    def fit(
        cls, columns: list[Column], atlas: Atlas | None, homes: Sequence[Home], values: Array, log_prices: Array
    ) -> "Stock":
        positions = position(atlas, homes, values)[0]
        rows = np.arange(0, len(homes), len(homes) // 20_000 + 1)
        nearest = KDTree(positions).query(positions[rows], min(LOCAL, len(homes)))[1]
        allowed = nearest != rows[:, None]
        plain = np.nan_to_num(values).astype(np.float32)
        means = local_mean(plain, nearest, allowed)
        filler = GapFiller.fit(values[rows], means)
        dearer = np.clip(log_prices[rows] - local_mean(log_prices, nearest, allowed), -2, 2)
        slopes = np.linalg.solve(filler.covariance, np.nan_to_num(values[rows] - means).T @ dearer / len(rows))
        return cls(columns, atlas, positions, plain, filler, slopes)

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.positions)

    def describe(self, homes: Sequence[Home], values: Array, own_rows: Array | None = None) -> Description:
        """`values` are the homes encoded, and `own_rows` their rows in the stock, if they are part of it."""
        positions, exact = position(self.atlas, homes, values)
        nowhere = np.isnan(positions[:, 0])
        positions[nowhere] = 0
        distances, nearest = self.tree.query(positions, min(CANDIDATES, len(self.positions)))
        distances[nowhere] = np.inf
        allowed = nearest != (-1 if own_rows is None else own_rows[:, None])
        filled, blur, doubt = self.filler.fill(values, local_mean(self.values, nearest, allowed), self.slopes)
        return Description(
            values=filled,
            missing=np.isnan(values),
            blur=blur,
            doubt=doubt,
            positions=positions,
            exact=exact,
            nearest=nearest.astype(np.int32),
            distances=distances[:, : LOCAL + 1].copy(),
            allowed=allowed,
        )
