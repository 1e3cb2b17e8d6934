"""Local time for many moments at once, so that a lunchtime habit survives daylight saving."""

from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from recommender.learning.arrays import Array

HOUR, DAY = 3600, 86400
DAYS_COVERED = 365 * 90


class Clock:
    def __init__(self, zone: str) -> None:
        self.zone = zone

    @staticmethod
    def zone_at(positions: Array) -> str:
        """The time zone in the middle of a catalog."""
        known = positions[~np.isnan(positions).any(1)]
        if not len(known):
            return "UTC"
        from tzfpy import get_tz

        latitude, longitude = known[np.argsort(known[:, 1])[len(known) // 2]]
        return get_tz(longitude, latitude) or "UTC"

    def hours(self, times: Array) -> tuple[Any, Any]:
        """The local hour of the day, from 0 to 24, and whether the day is a Saturday or a Sunday."""
        local = times + _offsets(self.zone).take((times // DAY).astype(np.int64), mode="clip")
        days, seconds = np.divmod(local, DAY)
        return seconds / HOUR, (days + 3) % 7 >= 5


@cache
def _offsets(zone: str) -> Array:
    info = ZoneInfo(zone)
    noons = (datetime.fromtimestamp((day + 0.5) * DAY, info) for day in range(DAYS_COVERED))
    return np.array([offset.total_seconds() if (offset := noon.utcoffset()) else 0 for noon in noons])
