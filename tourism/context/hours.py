"""Whether a place is open, from hours in OpenStreetMap's notation. Free of Django."""

import functools
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from opening_hours import OpeningHours, ParserError, State, UnknownCountryError  # type: ignore[attr-defined]

from tourism.context.clock import territory, zone_at

SHUT_FOR_GOOD = re.compile(r"(24/7 +)?(off|closed)( +\".*\")?", re.IGNORECASE)
STATES_A_TIME = re.compile(r"\d:\d\d|24/7|sunrise|sunset|dawn|dusk")
OPEN_END = re.compile(r"\d\+")
LONGEST_TEXT = 2_000


@dataclass(frozen=True)
class Hours:
    # None where the hours are missing, unreadable, expired or partial.
    open: bool | None = None
    # The next closing or opening, in the place's time zone, if it is known.
    until: datetime | None = None

    def rules_out(self, arrival: datetime, stay: timedelta) -> bool:
        """Whether the place is known to be closed, or to close before a short visit would end."""
        return self.open is False or bool(self.open and self.until and self.until < arrival + stay)


def hours_at(text: str, latitude: float, longitude: float, when: datetime) -> Hours:
    text = text.strip()
    if not text or len(text) > LONGEST_TEXT:
        return Hours()
    if SHUT_FOR_GOOD.fullmatch(text):
        return Hours(open=False)
    zone = zone_at(latitude, longitude)
    if not (rules := _parse(text, zone, round(latitude, 1), round(longitude, 1))):
        return Hours()
    _start, end, state, _comment = next(rules.intervals(when.astimezone(zone)))
    if state == State.CLOSED and end:
        return Hours(False, end)
    if state == State.OPEN and STATES_A_TIME.search(text):
        return Hours(True, None if OPEN_END.search(text) else end)
    # Closed with no opening within a year is what past dates, or a lone "Su off", look like.
    return Hours()


@functools.lru_cache(maxsize=20_000)
def _parse(text: str, zone: ZoneInfo, latitude: float, longitude: float) -> OpeningHours | None:
    # The library can find the zone and the country itself, from maps that take 100 MB in each process.
    read = functools.partial(
        OpeningHours, text, zone, coords=(latitude, longitude), auto_country=False, auto_timezone=False
    )
    try:
        try:
            return read(country=territory(zone), max_interval_days=370)
        except UnknownCountryError:  # It has no public holidays for this one.
            return read(max_interval_days=370)
    except ParserError:
        return None
