"""Sets the range so that it held 80% of prices that the model had not seen (split conformal prediction)."""

from dataclasses import dataclass, replace

import numpy as np

from listings.valuation.model.accuracy import price_related_differential
from listings.valuation.model.records import Array
from listings.valuation.model.valuer import Outlook

COVERAGE = 0.8
NORMAL_SQUARE = 1.2816**2
# Just inside the 1.03 that assessors accept: stretching further costs accuracy.
FAIR_PRD = 1.028
MOST_STRETCH = 0.03
NARROWEST = 0.02


@dataclass(frozen=True)
class Calibration:
    middle: float = 0
    stretch: float = 0
    """Regression draws estimates towards the middle, which flatters cheap homes. This pushes them back a little."""
    variance_scale: float = 0
    doubt_scale: float = NORMAL_SQUARE

    @classmethod
    def fit(cls, prices: Array, described: Outlook, sketched: Outlook) -> "Calibration":
        """From two predictions of the same homes: with all their columns, and with the few that an owner types."""
        excess = np.log(price_related_differential(prices, np.exp(described.log_prices)) / FAIR_PRD)
        stretch = np.clip(excess / (described.log_prices.var() + 1e-9), 0, MOST_STRETCH)
        result = cls(float(np.median(described.log_prices)), float(stretch))

        def scale_needed(outlook: Outlook, term: Array) -> float:
            uncovered = np.log(prices / result.prices(outlook)) ** 2 - result.squares(outlook)
            # A quantile of few errors is itself unsure, and too narrow a range is the worse mistake.
            rank = COVERAGE + min(0.1, 6 / len(prices))
            return float(np.quantile(uncovered / np.maximum(term, 1e-9), rank))

        result = replace(result, variance_scale=max(scale_needed(described, described.variances), NORMAL_SQUARE / 4))
        if np.median(sketched.doubts - described.doubts) > 0.1 * np.median(described.variances):
            scale = np.clip(NORMAL_SQUARE + scale_needed(sketched, sketched.doubts), 0.5, 3 * NORMAL_SQUARE)
            result = replace(result, doubt_scale=float(scale))
        return result

    def prices(self, outlook: Outlook) -> Array:
        return np.exp(outlook.log_prices + self.stretch * (outlook.log_prices - self.middle))

    def squares(self, outlook: Outlook) -> Array:
        known = self.variance_scale * outlook.variances
        return known + self.doubt_scale * outlook.doubts + NORMAL_SQUARE * outlook.drifts

    def ranges(self, outlook: Outlook) -> tuple[Array, Array, Array]:
        """Prices, lows and highs."""
        prices, reach = self.prices(outlook), np.exp(np.maximum(np.sqrt(self.squares(outlook)), NARROWEST))
        return prices, prices / reach, prices * reach
