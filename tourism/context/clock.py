"""The time where a place is. Free of Django."""

import bisect
import functools
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from tzfpy import get_tz

from tourism.ontology.graph import DAY_PARTS

DAY_PART_STARTS = (0, 6, 12, 19)
TYPICAL_HOURS = {"morning": 10, "afternoon": 15, "night": 21, "early_morning": 5}
MEALS = {"lunch": (time(11, 30), time(14)), "dinner": (time(18, 30), time(21, 30))}


def zone_at(latitude: float, longitude: float) -> ZoneInfo:
    return ZoneInfo(get_tz(longitude, latitude) or "UTC")


@functools.cache
def territory(zone: ZoneInfo) -> str | None:
    from babel.core import get_global

    return get_global("zone_territories").get(get_global("zone_aliases").get(zone.key, zone.key))


@functools.cache
def weekend_days(zone: ZoneInfo) -> frozenset[int]:
    """Saturday and Sunday in most countries, but Friday and Saturday in Egypt."""
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(f"und_{territory(zone) or 'US'}")
    except (UnknownLocaleError, ValueError):
        return frozenset({5, 6})
    return frozenset({locale.weekend_start, locale.weekend_end})


def day_part(local: datetime) -> str:
    return DAY_PARTS[bisect.bisect(DAY_PART_STARTS, local.hour) - 1]


def day_kind(local: datetime, zone: ZoneInfo) -> str:
    return "weekend" if local.weekday() in weekend_days(zone) else "workday"


def next_such(after: datetime, zone: ZoneInfo, kind: str, part: str) -> datetime:
    """A typical hour in this part of the day, on the first day of this kind from `after`'s own."""
    days = (after.astimezone(zone) + timedelta(days=ahead) for ahead in range(7))
    day = next(day for day in days if day_kind(day, zone) == kind)
    return datetime.combine(day, time(TYPICAL_HOURS[part]), zone)


def meal(local: datetime) -> str | None:
    return next((name for name, (start, end) in MEALS.items() if start <= local.time() < end), None)
