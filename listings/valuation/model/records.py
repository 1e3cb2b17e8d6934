from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Home = Mapping[str, Any]
"""A home's columns and attributes by name. A name that is absent or None is unknown."""


@dataclass(frozen=True)
class Records:
    """Homes of one market with the prices that they fetched or ask."""

    keys: Array
    homes: list[Home]
    prices: Array
    days: Array

    @classmethod
    def of(cls, rows: list[tuple[int, Home, float, date]]) -> "Records":
        return cls(
            keys=np.array([row[0] for row in rows], dtype=np.int64),
            homes=[row[1] for row in rows],
            prices=np.array([row[2] for row in rows], dtype=float),
            days=np.array([row[3].toordinal() for row in rows], dtype=np.int64),
        )

    def __len__(self) -> int:
        return len(self.homes)

    def where(self, chosen: Array) -> "Records":
        homes = [self.homes[row] for row in np.flatnonzero(chosen)]
        return Records(self.keys[chosen], homes, self.prices[chosen], self.days[chosen])


class TooLittleData(Exception):
    """The records cannot support a model."""
