"""Decides, on prices that neither has seen, whether a new model may replace another."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from listings.valuation.model.answers import Estimate
from listings.valuation.model.columns import Column
from listings.valuation.model.market import MarketModel
from listings.valuation.model.records import Array, Records
from listings.valuation.model.training import Trial

FEWEST_CASES = 20
MOST_CASES = 2000
STANDARD_ERRORS = 2.0
# The new model is tried without its newest fifth of prices, most of which the live one has had.
HANDICAP = 1.25
# Where a tariff sets prices, a rival can be exact, and no fitted model is.
CLOSE_ENOUGH = 0.03


@dataclass(frozen=True)
class ErrorMatch:
    """Two models' median errors on the same prices, in percent. A run's page in the admin reads these fields."""

    new: float
    rival: float
    cases: int
    lost: bool

    @classmethod
    def between(cls, prices: Array, new: Array, rival: Array) -> "ErrorMatch":
        allowed = HANDICAP * abs(np.log(rival / prices)) + 0.005
        errors = abs(np.log(new / prices))
        margin = STANDARD_ERRORS * (errors - allowed).std() / np.sqrt(len(prices))
        lost = len(prices) >= FEWEST_CASES and errors.mean() > max(allowed.mean(), CLOSE_ENOUGH) + margin
        ours, theirs = (round(100 * float(np.median(abs(each / prices - 1))), 2) for each in (new, rival))
        return cls(ours, theirs, len(prices), bool(lost))


def rule_of_thumb(known: Records, asked: Records) -> Array:
    """The median price per square metre, or the median price where there is no area."""
    areas, asked_areas = (Column("area").raw(records.homes) for records in (known, asked))
    sized = areas > 0
    rate = np.median(known.prices[sized] / areas[sized]) if sized.any() else np.nan
    return np.where(rate * asked_areas > 0, rate * asked_areas, np.median(known.prices))


def matches(trial: Trial, live: MarketModel | None) -> dict[str, ErrorMatch]:
    tried, ours = trial.records, trial.estimates
    found = {"the median price": ErrorMatch.between(tried.prices, ours, rule_of_thumb(trial.earlier, tried))}
    if live and len(rows := np.flatnonzero(~np.isin(tried.keys, live.valuer.keys))[-MOST_CASES:]):
        answers = live.estimate([tried.homes[row] for row in rows], [date.fromordinal(day) for day in tried.days[rows]])
        theirs = np.array([each.price if isinstance(each, Estimate) else np.nan for each in answers])
        if len(rows := rows[theirs > 0]):
            found["the live model"] = ErrorMatch.between(tried.prices[rows], ours[rows], theirs[theirs > 0])
    return found
