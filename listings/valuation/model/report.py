"""How a trial went, overall, by area and by price band, in a form that JSON can hold."""

from collections import Counter
from dataclasses import asdict
from itertools import pairwise
from typing import Any

import numpy as np

from listings.valuation.model.accuracy import Accuracy
from listings.valuation.model.columns import Column
from listings.valuation.model.records import Array, Records
from listings.valuation.model.training import Trial

FEWEST_IN_A_GROUP = 10
MOST_AREAS = 40
BANDS = 5
PLOTTED = 1500


def report(trial: Trial) -> dict[str, Any]:
    prices = trial.records.prices

    def accuracy(chosen: Array) -> dict[str, Any]:
        return asdict(Accuracy.of(prices[chosen], trial.estimates[chosen], trial.lows[chosen], trial.highs[chosen]))

    names = area_names(trial.records)
    common = [name for name, count in Counter(names.tolist()).most_common(MOST_AREAS) if count >= FEWEST_IN_A_GROUP]
    # Banding by price alone would put every underestimate in the top band and every overestimate in the bottom one.
    values = np.sqrt(prices * trial.estimates)
    edges = np.quantile(values, np.linspace(0, 1, max(1, min(BANDS, len(values) // FEWEST_IN_A_GROUP)) + 1))
    return {
        "since": int(trial.records.days.min()),
        "overall": accuracy(prices > 0),
        "areas": [{"name": name, **accuracy(names == name)} for name in sorted(filter(None, common))],
        "bands": [
            {"low": low, "high": high, **accuracy((low <= values) & (values <= high))}
            for low, high in pairwise(edges.tolist())
        ],
        "points": np.column_stack([prices, trial.estimates])[:: len(prices) // PLOTTED + 1].round(2).tolist(),
    }


def area_names(records: Records) -> Array:
    """By the first kind of place name that divides the market, or else by quarter of the map."""
    for column in ("neighbourhood", "postcode", "city"):
        names = [str(home.get(column) or "") for home in records.homes]
        if sum(bool(name) and count >= FEWEST_IN_A_GROUP for name, count in Counter(names).items()) > 1:
            return np.array(names)
    north, east = (Column(name).raw(records.homes) for name in ("latitude", "longitude"))
    if np.isnan(north).all():
        return np.full(len(records), "")
    quarters = np.where(north > np.nanmedian(north), "N", "S") + np.where(east > np.nanmedian(east), "E", "W")
    return np.where(np.isnan(north), "", quarters)
