"""Distances on the globe, for single positions and for arrays of them. Free of Django."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_KM = 6371.0088


def to_points(latitude: ArrayLike, longitude: ArrayLike) -> NDArray[np.float64]:
    """Positions as x, y and z in km, between which short distances are plain Euclidean ones."""
    north, east = np.radians(latitude), np.radians(longitude)
    ring = np.cos(north)
    return EARTH_RADIUS_KM * np.stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)], axis=-1)


def to_degrees(point: NDArray[np.float64]) -> tuple[float, float]:
    """The latitude and longitude of one result of `to_points`."""
    x, y, z = point.tolist()
    return math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x))


def km_between(points: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    """Great-circle distances between results of `to_points`, which broadcast against each other."""
    gap = points - others
    chord = np.sqrt(np.einsum("...i,...i->...", gap, gap))
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chord / (2 * EARTH_RADIUS_KM), 1))


def squared_km(points: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float32]:
    """Squared straight-line distances between results of `to_points`: a line for each of `points`."""
    return abs((2 * EARTH_RADIUS_KM**2 - (points + points).dot(others.T)).astype(np.float32))


def box_around(latitude: float, longitude: float, km: float) -> tuple[float, float, float, float]:
    """West, south, east and north of a box that holds the circle. West exceeds east across the 180th meridian."""
    reach = km / EARTH_RADIUS_KM
    south, north = latitude - math.degrees(reach), latitude + math.degrees(reach)
    if south <= -90 or north >= 90:
        return -180, max(south, -90), 180, min(north, 90)
    across = math.degrees(math.asin(math.sin(reach) / math.cos(math.radians(latitude))))
    return (longitude - across + 180) % 360 - 180, south, (longitude + across + 180) % 360 - 180, north
