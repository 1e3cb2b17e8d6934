"""The edge of the evidence, past which a model declines to estimate."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from listings.valuation.model.answers import FEWEST_COMPARABLES, FEWEST_RECORDS, Refusal
from listings.valuation.model.columns import Column, label, number
from listings.valuation.model.records import Array, Home, Records
from listings.valuation.model.trend import YEAR, YEARS_AHEAD

FEWEST_OF_A_TYPE = 3
LEAST_REACH_KM = 3.0
MOST_REACH_KM = 50.0
SIZE_MARGIN = 1.5


@dataclass(frozen=True)
class Limits:
    first_day: int
    last_day: int
    reach_km: float | None
    """Five prices must lie within this distance. None where the market has no map."""
    areas: list[float] | None
    types: list[str]

    @classmethod
    def fit(cls, records: Records, distances: Array | None) -> "Limits":
        reach = None
        if distances is not None:
            sparse = np.quantile(distances[:, FEWEST_COMPARABLES], 0.99)
            reach = float(np.clip(4 * sparse, LEAST_REACH_KM, MOST_REACH_KM))
        areas = Column("area").raw(records.homes)
        areas = areas[areas > 0]
        bounds = None
        if len(areas) >= FEWEST_RECORDS / 2:
            smallest, largest = np.quantile(areas, [0.0005, 0.9995])
            bounds = [float(smallest / SIZE_MARGIN), float(largest * SIZE_MARGIN)]
        counts = Counter(label(home.get("property_type")) for home in records.homes)
        typed = counts.pop("", 0) < len(records) / 2
        types = [name for name, count in counts.most_common() if typed and count >= FEWEST_OF_A_TYPE]
        return cls(int(records.days.min()), int(records.days.max()), reach, bounds, types)

    def refusals(self, homes: Sequence[Home], days: Array, distances: Array) -> list[Refusal | None]:
        return list(map(self.refusal, homes, days, distances[:, FEWEST_COMPARABLES - 1]))

    def refusal(self, home: Home, day: int, distance: float) -> Refusal | None:
        area, kind = number(home.get("area")), label(home.get("property_type"))
        if self.reach_km and distance > self.reach_km:
            return Refusal.NO_POSITION if np.isinf(distance) else Refusal.TOO_FAR
        if self.areas and area > 0 and not self.areas[0] <= area <= self.areas[1]:
            return Refusal.SIZE
        if self.types and kind and kind not in self.types:
            return Refusal.TYPE
        if not self.first_day - YEAR <= day <= self.last_day + YEARS_AHEAD * YEAR:
            return Refusal.DATE
        return None
