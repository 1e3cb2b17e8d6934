"""The base price: a curve for each column plus a smooth surface over the map, fitted so that typos cannot bend it."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from listings.valuation.model.records import Array

BENDS = (0.1, 0.3, 0.5, 0.7, 0.9, 0.98)
HOMES_PER_BEND = 150
HOMES_PER_CENTRE = 40
MOST_CENTRES = 60
RIDGE = 2.0
# A price is set aside when it is both this many deviations and this many times off the base.
OUTLIER_DEVIATIONS = 5
OUTLIER_RATIO = 2.5


def robust_deviation(errors: Array) -> float:
    return max(1.4826 * float(np.median(abs(errors - np.median(errors)))), 1e-3)


@dataclass(frozen=True)
class Terms:
    """The regression's inputs. Each belongs to one column, or to the location, which counts as the last column."""

    bent_columns: Array
    bends: Array
    flagged_columns: Array
    centres: Array
    widths: Array

    @classmethod
    def fit(cls, values: Array, often_missing: Array, positions: Array | None) -> "Terms":
        count = min(len(BENDS), len(values) // HOMES_PER_BEND)
        quantiles = BENDS if count == len(BENDS) else np.linspace(0, 1, count + 2)[1:-1]
        bends = [
            (column, bend)
            for column, series in enumerate(values.T)
            for bend in np.unique(np.quantile(series, quantiles, method="nearest"))
            if series.min() < bend < series.max()
        ]
        centres, widths = np.zeros((0, 3)), np.zeros(0)
        if positions is not None:
            distinct = np.unique(positions, axis=0)
            wanted = min(MOST_CENTRES, len(distinct), max(4, len(positions) // HOMES_PER_CENTRE))
            with warnings.catch_warnings(action="ignore"):  # an empty cluster is harmless here
                centres = kmeans2(distinct, wanted, minit="points", seed=0)[0]
            widths = KDTree(centres).query(centres, [min(4, wanted)])[0][:, 0] + 0.01
        bent_columns = np.array([column for column, _ in bends], dtype=int)
        return cls(bent_columns, np.array([bend for _, bend in bends]), np.flatnonzero(often_missing), centres, widths)

    def __call__(self, values: Array, missing: Array, positions: Array) -> Array:
        surface = 0.5 * np.exp(-0.5 * np.minimum(cdist(positions, self.centres) / self.widths, 8) ** 2)
        hinges = np.maximum(values[:, self.bent_columns] - self.bends, 0)
        return np.hstack([values, hinges, missing[:, self.flagged_columns], surface], dtype=np.float32)

    def owners(self, columns: int) -> Array:
        return np.r_[np.arange(columns), self.bent_columns, self.flagged_columns, np.full(len(self.centres), columns)]


@dataclass(frozen=True)
class Hedonic:
    terms: Terms
    means: Array
    weights: Array
    """A row per term and a column per owner, so that one product gives every owner's effect."""
    typical: float

    @classmethod
    def fit(
        cls, terms: Terms, values: Array, missing: Array, positions: Array, days: Array, log_prices: Array
    ) -> tuple["Hedonic", Array]:
        """The fitted base, and which prices are believable."""
        inputs = terms(values, missing, positions)
        count = inputs.shape[1]
        # Time is in the regression only so that a moving market is not mistaken for something else.
        knots = np.linspace(days.min(), days.max(), min(40, int(np.ptp(days)) // 60 + 2))
        periods = np.column_stack([np.interp(days, knots, hat) for hat in np.eye(len(knots))])
        inputs = np.hstack([inputs, periods, np.ones((len(days), 1))], dtype=np.float32)
        means = inputs[:, :count].mean(axis=0, dtype=float)
        inputs[:, :count] -= means

        target = log_prices - np.median(log_prices)
        penalty = np.diag(np.r_[np.full(inputs.shape[1] - 1, RIDGE), 1e-6])
        errors, believable = target, np.ones(len(target), dtype=bool)
        for step in range(5):
            deviation = robust_deviation(errors)
            if step >= 2:
                believable = abs(errors) < max(OUTLIER_DEVIATIONS * deviation, np.log(OUTLIER_RATIO))
            huber = believable * np.minimum(1, 1.345 * deviation / (abs(errors) + 1e-9))
            solution = weighted_ridge(inputs, target, huber, penalty)
            errors = target - inputs @ solution.astype(np.float32)

        weights = np.eye(values.shape[1] + 1)[terms.owners(values.shape[1])] * solution[:count, None]
        typical = np.median(log_prices) + solution[-1] + periods.mean(axis=0) @ solution[count:-1]
        return cls(terms, means, weights, float(typical)), believable

    def effects(self, values: Array, missing: Array, positions: Array) -> Array:
        """What each column, and last the location, adds to the typical home's price."""
        return (self.terms(values, missing, positions) - self.means) @ self.weights


def weighted_ridge(inputs: Array, target: Array, weights: Array, penalty: Array) -> Array:
    gram, moments = penalty.copy(), np.zeros(len(penalty))
    for start in range(0, len(inputs), 8192):
        rows = slice(start, start + 8192)
        scaled = inputs[rows] * np.sqrt(weights[rows])[:, None]
        gram += scaled.T @ scaled
        moments += scaled.T @ (target[rows] * np.sqrt(weights[rows]))
    return np.linalg.solve(gram, moments)
