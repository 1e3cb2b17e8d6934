"""Means with their uncertainty, the metrics of a list with several right answers, and the paired t-test."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.learning.arrays import Array

CONFIDENCE = 0.95
LIST_METRICS = ("Precision", "Recall", "F1", "MAP", "NDCG")


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float  # half the confidence interval; NaN if one group is all there is

    @classmethod
    def of(cls, values: Array, groups: Array | None = None) -> Self:
        """Values of one group, such as a visitor's cases, are not independent, so errors are summed by group first."""
        from scipy.special import stdtrit

        mean = float(values.mean())
        errors: Array = values - mean
        if groups is not None:
            errors = np.bincount(np.unique(groups, return_inverse=True)[1], errors)
        if (count := len(errors)) < 2:
            return cls(mean, np.nan)
        error = np.sqrt((errors**2).sum() * count / (count - 1)) / len(values)
        return cls(mean, float(stdtrit(count - 1, (1 + CONFIDENCE) / 2) * error))


def list_metrics(shown: Sequence[int], wanted: Collection[int], length: int) -> Array:
    """`LIST_METRICS`, from 0 to 1, of a list that should have had `length` items."""
    hits = np.array([position for position, row in enumerate(shown[:length], 1) if row in wanted])
    possible = min(len(wanted), length)
    average_precision = (np.arange(1, len(hits) + 1) / hits).sum() / possible
    gain = (1 / np.log2(hits + 1)).sum() / (1 / np.log2(np.arange(possible) + 2)).sum()
    f1 = 2 * len(hits) / (length + len(wanted))
    return np.array([len(hits) / length, len(hits) / len(wanted), f1, average_precision, gain])


def paired_p_value(first: Array, second: Array) -> float:
    """The two-sided paired t-test."""
    from scipy.special import stdtr

    gains = first - second
    if not gains.std():
        return float(not gains.any())
    return float(2 * stdtr(len(gains) - 1, -abs(gains.mean()) / gains.std(ddof=1) * np.sqrt(len(gains))))
