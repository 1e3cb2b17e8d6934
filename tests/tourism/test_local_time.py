from datetime import UTC, datetime, timedelta

import pytest

from tourism.context import clock
from tourism.context.hours import hours_at

PARIS, NEW_YORK, CAIRO = (48.86, 2.35), (40.75, -73.98), (30.04, 31.24)
TUESDAY_AT_THREE_IN_PARIS = datetime(2030, 1, 8, 14, tzinfo=UTC)


def factors(position, when):
    zone = clock.zone_at(*position)
    return clock.day_part(when.astimezone(zone)), clock.day_kind(when.astimezone(zone), zone)


def test_the_day_is_told_in_the_places_own_zone():
    friday_late = datetime(2030, 1, 11, 23, 30, tzinfo=UTC)
    assert factors(PARIS, friday_late) == ("early_morning", "weekend")
    assert factors(NEW_YORK, friday_late) == ("afternoon", "workday")
    assert factors(CAIRO, friday_late - timedelta(hours=14)) == ("morning", "weekend")


@pytest.mark.parametrize(
    ("text", "is_open", "until"),
    [
        ("Tu-Su 09:30-18:00", True, "18:00"),
        ("24/7", True, None),
        ("Tu 10:00+", True, None),
        ("We-Su 09:30-18:00", False, "09:30"),
        ("Jun-Aug 10:00-18:00", False, "10:00"),
        ("closed", False, None),
        ("2019 Jan 01-2019 Dec 31 10:00-18:00", None, None),
        ("Su off", None, None),
        ("Mo-Fr", None, None),
        ('"by appointment"', None, None),
        ("most afternoons", None, None),
        ("", None, None),
    ],
)
def test_hours_are_open_closed_or_unknown(text, is_open, until):
    hours = hours_at(text, *PARIS, TUESDAY_AT_THREE_IN_PARIS)
    assert (hours.open, hours.until and f"{hours.until:%H:%M}") == (is_open, until)


def test_public_holidays_are_those_of_the_places_country():
    bastille_day = datetime(2027, 7, 14, 15, tzinfo=UTC)
    assert hours_at("09:00-19:00; PH off", *PARIS, bastille_day).open is False
    assert hours_at("09:00-19:00; PH off", *NEW_YORK, bastille_day).open is True
    assert hours_at("24/7; PH off", -77.85, 166.67, bastille_day).open is True


def test_a_place_about_to_close_is_ruled_out():
    when, stay = TUESDAY_AT_THREE_IN_PARIS, timedelta(minutes=20)
    assert hours_at("09:00-15:10", *PARIS, when).rules_out(when, stay)
    assert not hours_at("09:00-15:30", *PARIS, when).rules_out(when, stay)
    assert not hours_at("", *PARIS, when).rules_out(when, stay)
