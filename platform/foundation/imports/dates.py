"""Dates and times as people write them. A time without a zone is in the site's zone."""

import functools
import re
from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

from foundation.imports.reports import Ambiguous, quoted

LANGUAGES = ["en", "fr", "es", "de", "it", "pt", "nl"]
COUNTED = re.compile(r"(\d{5}|\d{9,10}|\d{12,13})([.,]\d+)?")
CLOCK = re.compile(
    r"(?:[\sT,]+|\s(?:at|à|um)\s)(?P<hour>\d{1,2})[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>[.,]\d+)?)?"
    r"\s*(?:(?P<half>[ap])\.?m\.?)?\s*(?P<utc>Z|UTC|GMT)?\s*(?P<offset>[-+]\d\d(?::?\d\d)?)?$",
    re.IGNORECASE,
)
NUMERIC = re.compile(r"(\d{1,2})[-/.]\s?(\d{1,2})[-/.]\s?(\d{4}|\d\d)\b")
FILLERS = {"st", "nd", "rd", "th", "er", "of", "de", "le"}
WIDEST_OFFSET = timedelta(hours=15)
SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001


def day_order(text: str) -> str:
    """The order that this value proves, "dmy" or "mdy", if it proves one."""
    if match := NUMERIC.match(text):
        first, second = int(match[1]), int(match[2])
        return "dmy" if second <= 12 < first else "mdy" if first <= 12 < second else ""
    return ""


def read_moment(text: str, order: str = "") -> datetime:
    """The moment as written, so without a zone if it has none. `order` settles 01/02/2024."""
    try:
        moment = _read(text, order)
        if (offset := moment.utcoffset()) and abs(offset) > WIDEST_OFFSET:
            raise ValueError(text)
        if 1700 <= moment.year <= 9000:
            return moment
        if moment.year > 9000:  # 9999-12-31 stands for never, and overflows in other time zones
            return moment.replace(year=9000, day=1)
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"{quoted(text)} is not a date; write it as 2024-12-31 or 2024-12-31T18:30")


def aware(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=timezone.get_default_timezone())


def _read(text: str, order: str) -> datetime:
    if text[4:5] != "-" and (match := COUNTED.fullmatch(text)):
        count = float(text.replace(",", "."))
        if len(match[1]) == 5:
            return SPREADSHEET_DAY_ZERO + timedelta(seconds=round(count * 86_400))
        return datetime.fromtimestamp(count / 1000 if len(match[1]) > 10 else count, UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        if len(text) > 60:
            raise
    if clock := CLOCK.search(text):
        return datetime.combine(_day(text[: clock.start()], order), _clock(clock))
    return datetime.combine(_day(text, order), time())


def _clock(parts: re.Match[str]) -> time:
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].lower() == "p" else 0)
    zone = parts["offset"] or ("Z" if parts["utc"] else "")
    return time.fromisoformat(f"{hour:02}:{parts['minute']}:{parts['second'] or '00'}{parts['fraction'] or ''}{zone}")


@functools.lru_cache(maxsize=10_000)
def _day(text: str, order: str) -> date:
    if match := NUMERIC.fullmatch(text):
        first, second, year = int(match[1]), int(match[2]), _year(match[3])
        order = order or day_order(text)
        if not order and first != second and max(first, second) <= 12 and min(first, second) > 0:
            raise Ambiguous(
                f"{quoted(text)} may have the day or the month first. Say which: --dates dmy or --dates mdy"
            )
        return date(year, first, second) if order == "mdy" else date(year, second, first)
    numbers = re.findall(r"\d+", text)
    words = [word for word in re.findall(r"[^\W\d]+", text.lower()) if word not in FILLERS]
    if not words and len(numbers) == 3 and len(numbers[0]) == 4:
        return date(*map(int, numbers))
    # A weekday may come first, and "mar" is both a Tuesday and a month.
    if words and len(words) <= 2 and words[-1] in _months() and len(numbers) == 2:
        day, written_year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return date(_year(written_year), _months()[words[-1]], int(day))
    raise ValueError(text)


def _year(digits: str) -> int:
    return datetime.strptime(digits, "%y").year if len(digits) == 2 else int(digits)  # noqa: DTZ007


@functools.cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.lower().rstrip("."): number
        for language in LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
