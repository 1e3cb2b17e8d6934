"""The ratio study of the IAAO's standard, which assessors use to check a valuation model."""

from dataclasses import dataclass

import numpy as np

from listings.valuation.model.records import Array


@dataclass(frozen=True)
class Accuracy:
    count: int
    median_error: float
    """In percent, like `in_range` and `cod`."""
    in_range: float
    median_ratio: float
    cod: float
    """Coefficient of dispersion: the mean distance of estimate ÷ price from its median."""
    prd: float
    """Price-related differential: above 1, dear homes are valued low beside cheap ones."""
    prb: float
    """Price-related bias: the change in the ratio when value doubles."""

    @classmethod
    def of(cls, prices: Array, estimates: Array, lows: Array, highs: Array) -> "Accuracy":
        ratios = estimates / prices
        median = np.median(ratios)
        doublings = np.log2((prices + estimates / median) / 2)
        doublings -= doublings.mean()
        return cls(
            count=len(prices),
            median_error=float(100 * np.median(abs(ratios - 1))),
            in_range=float(100 * np.mean((lows <= prices) & (prices <= highs))),
            median_ratio=float(median),
            cod=float(100 * np.mean(abs(ratios - median)) / median),
            prd=price_related_differential(prices, estimates),
            prb=float(doublings @ (ratios / median - 1) / (doublings @ doublings + 1e-12)),
        )


def price_related_differential(prices: Array, estimates: Array) -> float:
    return float(np.mean(estimates / prices) / (estimates.sum() / prices.sum()))
