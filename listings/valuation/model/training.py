"""Trains a market's model: one fit on everything, and others without the prices on which it is tried and calibrated."""

import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from listings.valuation.model.answers import FEWEST_RECORDS
from listings.valuation.model.calibration import Calibration
from listings.valuation.model.market import Blind, MarketModel, fingerprint
from listings.valuation.model.records import Array, Records, TooLittleData
from listings.valuation.model.valuer import Outlook, Valuer, credible_ones, enough, joined, part

HELD_OUT = 0.2
ENOUGH_TO_CALIBRATE = 400
FOLDS = 5
OWNER_COLUMNS = ("latitude", "longitude", "property_type", "area", "bedrooms", "bathrooms")


@dataclass(frozen=True)
class Trial:
    """Estimates of the newest prices by a model that had seen only earlier ones."""

    records: Records
    estimates: Array
    lows: Array
    highs: Array
    earlier: Records


def train(
    records: Records, method: str = "blend", listed: Array | None = None, threads: int = 1
) -> tuple[MarketModel, Trial]:
    """`listed` marks the records whose homes will ask for estimates of their own."""
    credible = credible_ones(enough(records, FEWEST_RECORDS))
    records, listed = enough(records.where(credible), FEWEST_RECORDS), None if listed is None else listed[credible]
    newest = newest_of(records)
    splits = held_out(newest)
    # Whole fits run side by side on one core each, which stays fast on a busy machine where OpenMP does not.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        final = pool.submit(Valuer.fit, records, method)
        trials = pool.map(lambda split: try_on(records, split, method), splits)
        blinds = pool.map(lambda hidden: blind_to(records, hidden, method), hidden_groups(records, listed))
        valuer, (described, sketched) = final.result(), zip(*trials, strict=True)

    believed = np.isin(records.keys, valuer.keys)
    enough(records.where(believed), FEWEST_RECORDS)
    if not (believed & newest).any():
        raise TooLittleData("none of the newest prices is usable")
    rows = np.concatenate([np.flatnonzero(split) for split in splits])
    whole, sketch = joined(Outlook, described), joined(Outlook, sketched)
    usable = believed[rows]
    calibration = Calibration.fit(records.prices[rows][usable], part(whole, usable), part(sketch, usable))

    ranges = calibration.ranges(part(whole, usable & newest[rows]))
    trial = Trial(records.where(believed & newest), *ranges, earlier=records.where(believed & ~newest))
    return MarketModel(valuer, calibration, list(blinds)), trial


def newest_of(records: Records) -> Array:
    """About the newest fifth, in whole days unless one day holds too many of the prices."""
    newest = records.days >= np.quantile(records.days, 1 - HELD_OUT, method="nearest")
    if newest.mean() <= 0.4:
        return newest
    order = np.lexsort([np.random.default_rng(0).random(len(records)), records.days])
    return np.argsort(order) >= (1 - HELD_OUT) * len(records)


def held_out(newest: Array) -> list[Array]:
    turn = np.random.default_rng(0).permutation(len(newest))
    if newest.sum() >= ENOUGH_TO_CALIBRATE:
        # Errors swing with the season, so ranges set on the newest months alone miss in the next ones.
        return [newest | (turn % 6 == 0)]
    # Too few for a steady quantile, so all the older prices take turns.
    return [newest, *(~newest & (turn % FOLDS == fold) for fold in range(FOLDS))]


def try_on(records: Records, unseen: Array, method: str) -> tuple[Outlook, Outlook]:
    valuer, asked = Valuer.fit(records.where(~unseen), method), records.where(unseen)
    sketches = [{name: home.get(name) for name in OWNER_COLUMNS} for home in asked.homes]
    return valuer.predict(asked.homes, asked.days), valuer.predict(sketches, asked.days)


def fingerprints(records: Records) -> Array:
    return np.array(list(map(fingerprint, records.keys.tolist(), records.homes)), dtype=np.int64)


def hidden_groups(records: Records, listed: Array | None) -> list[Array]:
    """The listed records and their twins, in groups of at most about a fifth of the market."""
    if listed is None:
        return []
    marks = fingerprints(records)
    listed = np.isin(marks, marks[listed])
    count = math.ceil(listed.mean() * FOLDS)
    return [listed & (marks % count == number) for number in range(count)]


def blind_to(records: Records, hidden: Array, method: str) -> Blind:
    valuer = None
    with suppress(TooLittleData):
        valuer = Valuer.fit(records.where(~hidden), method)
    return Blind(records.keys[hidden], fingerprints(records.where(hidden)), valuer)
