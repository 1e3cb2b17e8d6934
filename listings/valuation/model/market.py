"""A market's finished model: it turns homes into estimates with ranges, factors and search vectors."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from listings.valuation.model.answers import LOCATION, MOVEMENT, NEIGHBOURS, OTHER, Estimate, Refusal
from listings.valuation.model.calibration import Calibration
from listings.valuation.model.columns import PLACE_NAMES, number
from listings.valuation.model.records import Array, Home
from listings.valuation.model.valuer import Valuer


def fingerprint(key: int | None, home: Home) -> int:
    """The same for every record of one home, whichever agent lists it."""
    marks = [round(number(home.get(name)), 5) for name in ("latitude", "longitude", "area")]
    text = repr(key if np.isnan(marks[0]) else marks)
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


@dataclass(frozen=True)
class Blind:
    """A model that never saw these records, for valuing the homes that they belong to."""

    keys: Array
    fingerprints: Array
    valuer: Valuer | None
    """None where too few records remain."""


@dataclass(frozen=True)
class MarketModel:
    valuer: Valuer
    calibration: Calibration
    blinds: list[Blind]

    def estimate(
        self, homes: Sequence[Home], dates: Sequence[date], keys: Sequence[int | None] | None = None
    ) -> list[Estimate | Refusal]:
        """A listed home, known by its record's key or by its fingerprint, is valued without its own price."""
        days = np.array([each.toordinal() for each in dates])
        results = estimates(self.valuer, self.calibration, homes, days)
        by_key, by_fingerprint = self.blind_numbers
        numbers = [
            by_key.get(key, by_fingerprint.get(fingerprint(key, home)))
            for key, home in zip(keys or [None] * len(homes), homes, strict=True)
        ]
        # The stretch was fitted on prices that include these homes' own.
        unstretched = replace(self.calibration, stretch=0)
        for chosen in {each for each in numbers if each is not None}:
            rows = [row for row, each in enumerate(numbers) if each == chosen]
            found: Sequence[Estimate | Refusal] = [Refusal.NO_MARKET] * len(rows)
            if valuer := self.blinds[chosen].valuer:
                found = estimates(valuer, unstretched, [homes[row] for row in rows], days[rows])
            for row, blind in zip(rows, found, strict=True):
                if isinstance(seeing := results[row], Estimate):
                    results[row] = replace(blind, vector=seeing.vector) if isinstance(blind, Estimate) else blind
        return results

    def vector(self, home: Home, at: date) -> Array:
        return self.valuer.predict([home], np.array([at.toordinal()])).vectors[0]

    @cached_property
    def blind_numbers(self) -> tuple[dict[int | None, int], dict[int, int]]:
        return (
            {key: number for number, blind in enumerate(self.blinds) for key in blind.keys.tolist()},
            {mark: number for number, blind in enumerate(self.blinds) for mark in blind.fingerprints.tolist()},
        )


def estimates(valuer: Valuer, calibration: Calibration, homes: Sequence[Home], days: Array) -> list[Estimate | Refusal]:
    prediction = valuer.predict(homes, days)
    prices, lows, highs = calibration.ranges(prediction)
    typical = float(np.exp(valuer.hedonic.typical))
    names = [LOCATION if column.name in PLACE_NAMES else column.name for column in valuer.stock.columns]

    def estimate(row: int) -> Estimate:
        price = float(prices[row])
        total = np.log(price / typical)
        # The logarithmic mean of the two prices turns effects that multiply into amounts that add up.
        rate = (price - typical) / total if abs(total) > 1e-9 else price
        factors = {OTHER: float(rate * (total - prediction.effects[row].sum()))}
        amounts = (rate * prediction.effects[row]).tolist()
        for name, amount in zip([*names, LOCATION, NEIGHBOURS, MOVEMENT], amounts, strict=True):
            # What was only guessed about a home is no reason to give its owner.
            stated = name if name.startswith(":") or homes[row].get(name) not in (None, "", []) else OTHER
            factors[stated] = factors.get(stated, 0) + amount
        return Estimate(price, float(lows[row]), float(highs[row]), typical, factors, prediction.vectors[row])

    return [refusal or estimate(row) for row, refusal in enumerate(prediction.refusals)]
