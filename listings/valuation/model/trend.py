"""The market's level over time, smoothed where there are prices and carried forward, within a cap, after them."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from listings.valuation.model.hedonic import robust_deviation
from listings.valuation.model.records import Array

YEAR = 365.25
YEARS_AHEAD = 3
MOST_CARRIED = 0.10
MOMENTUM_YEARS = 0.25
# Yearly deviations of the level's wander, of its short-lived momentum, and of its lasting drift.
WANDERS = (0.01, 0.02, 0.04, 0.08)
MOMENTA = (0.02, 0.05, 0.1, 0.2)
DRIFT = 0.04


@dataclass(frozen=True)
class Trend:
    days: Array
    levels: Array
    variances: Array
    """How much less sure each level is than the surest."""

    @classmethod
    def fit(cls, days: Array, departures: Array) -> "Trend":
        """A Gaussian process over weekly means, averaged over calm and lively markets by how well each fits."""
        step = max(7, int(np.ptp(days)) // 200)
        _, week, counts = np.unique((days.max() - days) // step, return_inverse=True, return_counts=True)
        middles = np.bincount(week, days) / counts
        deviation = robust_deviation(departures)
        means = np.bincount(week, departures) / counts
        for _ in range(3):
            means += np.bincount(week, np.clip(departures - means[week], -2 * deviation, 2 * deviation)) / counts
        noise = np.diag(robust_deviation(departures - means[week] * (counts[week] > 10)) ** 2 * 1.2 / counts)

        past = np.arange(days.max(), days.min() - step, -step)[::-1]
        grid = np.r_[past, days.max() + np.arange(14, YEARS_AHEAD * YEAR + 14, 14)]
        seen, asked = (middles - grid[0]) / YEAR, (grid - grid[0]) / YEAR
        evidence, levels, variances = [], [], []
        for wander, momentum in product(WANDERS, MOMENTA):
            factor = cho_factor(covariance(seen[:, None], seen, wander, momentum) + noise)
            link = covariance(seen[:, None], asked, wander, momentum)
            solved = cho_solve(factor, means)
            evidence.append(-0.5 * means @ solved - np.log(np.diag(factor[0])).sum())
            levels.append(solved @ link)
            variances.append(covariance(asked, asked, wander, momentum) - (link * cho_solve(factor, link)).sum(0))
        belief = np.exp(np.array(evidence) - max(evidence))
        level, variance = (np.average(each, axis=0, weights=belief) for each in (levels, variances))

        now = len(past) - 1
        level[now:] = np.clip(level[now:], level[now] - MOST_CARRIED, level[now] + MOST_CARRIED)
        return cls(grid, level, variance - variance.min())

    def level(self, days: Array) -> Array:
        return np.interp(days, self.days, self.levels)

    def variance(self, days: Array) -> Array:
        return np.interp(days, self.days, self.variances)


def covariance(first: Array, second: Array, wander: float, momentum: float) -> Array:
    """A free start, a straight drift, a random walk, and a slope that fades (integrated Ornstein–Uhlenbeck)."""
    shared = np.minimum(first, second)
    fading = [np.exp(-span / MOMENTUM_YEARS) for span in (first, second, abs(first - second))]
    carried = MOMENTUM_YEARS**2 * (2 * shared / MOMENTUM_YEARS - 1 + fading[0] + fading[1] - fading[2])
    return 1 + DRIFT**2 * first * second + wander**2 * shared + momentum**2 * carried
