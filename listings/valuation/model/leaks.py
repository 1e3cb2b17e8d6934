"""Finds columns that were worked out from the price, which would teach a model nothing but arithmetic."""

from collections.abc import Collection, Mapping

import numpy as np
from scipy.stats import rankdata

from listings.valuation.model.records import Array

SAMPLE = 1000
FEWEST_ROWS = 10
# Honest predictors are several times further off: floor area misses the price's rank by 0.1 or more.
GIVEAWAY_GAP = 0.03


def giveaways(
    columns: Mapping[str, Array], log_prices: Array, trusted: Collection[str], sizes: Collection[str]
) -> list[str]:
    """Names of columns that put homes in the order of their price, or of their price per some other column.

    Order does not depend on unit, currency, rounding or logarithm, and a few mistyped prices hardly move it.
    """
    suspects = [name for name in columns if name not in trusted]
    divisors = [np.ones(len(log_prices)), *(columns[name] for name in sizes if name in columns)]
    found = [name for name in suspects if gives_away(columns[name], log_prices, divisors)]
    # A site may keep its sizes in attributes. Which of such a pair is the size cannot be told, so both may go.
    rest = [name for name in suspects if name not in found and len(np.unique(columns[name][:SAMPLE])) > 20]
    for name in rest:
        if gives_away(columns[name], log_prices, [columns[other] for other in rest if other != name]):
            found.append(name)
    return found


def gives_away(column: Array, log_prices: Array, divisors: list[Array]) -> bool:
    # Feeds write 0 where they could not divide.
    filled = np.flatnonzero(~np.isnan(column) & (column != 0))
    filled = filled[:: len(filled) // SAMPLE + 1]
    for divisor in divisors:
        rows = filled[divisor[filled] > 0]
        if len(rows) >= FEWEST_ROWS and np.ptp(column[rows]) > 0:
            gap = rank_gap(column[rows], log_prices[rows] - np.log(divisor[rows]))
            # A copy of a size follows that size more closely still, however well the size predicts the price.
            if gap < GIVEAWAY_GAP and not any(rank_gap(column[rows], other[rows]) <= gap for other in divisors):
                return True
    return False


def rank_gap(first: Array, second: Array) -> float:
    """The typical distance between a row's places in two orders, as a share of the rows, read either way up."""
    known = ~np.isnan(second)
    if known.sum() < FEWEST_ROWS:
        return 1
    ranks, others = rankdata(first[known]), rankdata(second[known])
    return float(min(np.median(abs(ranks - others)), np.median(abs(ranks + others - len(ranks) - 1))) / len(ranks))
