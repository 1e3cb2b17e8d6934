"""Where homes are, as kilometres in three dimensions, so that straight-line distances hold anywhere on Earth."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foundation.geography import to_points
from listings.valuation.model.columns import PLACE_NAMES, Column, label
from listings.valuation.model.records import Array, Home


def on_the_globe(homes: Sequence[Home]) -> Array:
    return to_points(Column("latitude").raw(homes), Column("longitude").raw(homes))


@dataclass(frozen=True)
class Atlas:
    """Places homes east, north and up from the market's centre; one without coordinates goes by its place names."""

    centre: Array
    axes: Array
    places: dict[str, list[float]]

    @classmethod
    def fit(cls, homes: Sequence[Home]) -> "Atlas | None":
        """None where most homes have no coordinates."""
        points = on_the_globe(homes)
        known = ~np.isnan(points[:, 0])
        if known.mean() < 0.5:
            return None
        centre = np.median(points[known], axis=0)
        up = centre / np.linalg.norm(centre)
        east = np.cross([0, 0, 1], up)
        east /= np.linalg.norm(east)
        axes = np.column_stack([east, np.cross(up, east), up])

        rows_by_place = defaultdict(list)
        for row in np.flatnonzero(known).tolist():
            for place in place_names(homes[row]):
                rows_by_place[place].append(row)
        local = (points - centre) @ axes
        places = {name: np.median(local[rows], axis=0).tolist() for name, rows in rows_by_place.items()}
        return cls(centre, axes, places)

    def locate(self, homes: Sequence[Home]) -> tuple[Array, Array]:
        """Each home's position, NaN if there is none, and whether it comes from coordinates."""
        points = (on_the_globe(homes) - self.centre) @ self.axes
        exact = ~np.isnan(points[:, 0])
        for row in np.flatnonzero(~exact).tolist():
            known = (self.places[place] for place in place_names(homes[row]) if place in self.places)
            points[row] = next(known, np.nan)
        return points, exact


def place_names(home: Home) -> list[str]:
    return [f"{name}:{label(home[name])}" for name in PLACE_NAMES if home.get(name)]
