"""Weather from MET Norway. A worker fetches forecasts for the areas that have places; requests only read them.

Its terms (https://api.met.no/doc/TermsOfService) ask for a User-Agent that names the site, short coordinates,
no request before the last reply expires, If-Modified-Since, and credit.
"""

import bisect
import functools
import logging
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db.models import F, IntegerField
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from django.utils.translation import gettext as _

from foundation import revisions
from foundation.jobs import turn
from tourism.models import Forecast, Place

if TYPE_CHECKING:
    import requests

logger = logging.getLogger(__name__)
CELLS_PER_DEGREE = 10
MOST_PER_RUN = 100
LEAST_WAIT = timedelta(minutes=30)
HOURS_KEPT = 48


def at(latitude: float, longitude: float, time: float) -> str | None:
    """Cloudless, rainy or snowy at a time in epoch seconds. None when weather is off or not known."""
    if settings.WEATHER == "off":
        return None
    cell = round(latitude * CELLS_PER_DEGREE), round(longitude * CELLS_PER_DEGREE)
    hours = _hours_near(*cell, revisions.current("weather"))
    index = bisect.bisect(hours, time, key=lambda hour: hour[0])
    return hours[index - 1][1] if index and time < hours[index - 1][0] + 3600 else None


@functools.lru_cache(maxsize=512)
def _hours_near(north: int, east: int, revision: int) -> list[Any]:
    around = Forecast.objects.filter(north__range=(north - 1, north + 1), east__range=(east - 1, east + 1))
    nearest = around.exclude(hours=[]).order_by((F("north") - north) ** 2 + (F("east") - east) ** 2)
    return nearest.values_list("hours", flat=True).first() or []


def trouble() -> str | None:
    """What the operator should know, if recommendations are not getting the weather."""
    if settings.WEATHER == "off":
        return _(
            "Weather is off, so it counts only when a visitor or a partner states it. "
            "To fetch forecasts, set HEREABOUTS_WEATHER=met-norway and restart."
        )
    if failed := Forecast.objects.exclude(error="").order_by("-due_at").first():
        return _("The last request to MET Norway failed, and will be tried again. %s") % failed.error
    return None


def refresh() -> None:
    """Fetch the most overdue forecasts. After a failure the rest wait for the next run."""
    if settings.WEATHER == "off":
        return
    import requests

    with turn("weather", wait=False) as ours, requests.Session() as session:
        if not ours:
            return
        _follow_places()
        session.headers["User-Agent"] = f"Hereabouts {settings.SITE_URL}"
        for forecast in Forecast.objects.filter(due_at__lte=timezone.now()).order_by("due_at")[:MOST_PER_RUN]:
            forecast.due_at, forecast.error = timezone.now() + LEAST_WAIT, ""
            try:
                _fetch(session, forecast)
            except (requests.RequestException, LookupError, TypeError, ValueError) as error:
                forecast.error = f"{type(error).__name__}: {error}"[:300]
                logger.warning("No forecast from MET Norway. %s", forecast.error)
            forecast.save()
            if forecast.error:
                return


def _follow_places() -> None:
    north, east = (Cast(F(name) * CELLS_PER_DEGREE, IntegerField()) for name in ("latitude", "longitude"))
    wanted = set(Place.objects.live().values_list(north, east).distinct())
    stored = {(north, east): pk for north, east, pk in Forecast.objects.values_list("north", "east", "pk")}
    Forecast.objects.bulk_create(Forecast(north=north, east=east) for north, east in wanted - stored.keys())
    Forecast.objects.filter(pk__in=[stored[cell] for cell in stored.keys() - wanted]).delete()


def _fetch(session: "requests.Session", forecast: Forecast) -> None:
    reply = session.get(
        f"{settings.WEATHER_URL}/weatherapi/locationforecast/2.0/compact",
        params={"lat": forecast.north / CELLS_PER_DEGREE, "lon": forecast.east / CELLS_PER_DEGREE},
        headers={"If-Modified-Since": forecast.last_modified} if forecast.last_modified else {},
        timeout=10,
    )
    reply.raise_for_status()
    if reply.status_code == 203:
        logger.warning("MET Norway is retiring this version of its forecasts. Upgrade Hereabouts.")
    if reply.status_code != 304:
        forecast.hours = _hours(reply.json())
        forecast.last_modified = reply.headers.get("Last-Modified", "")[:40]
    if expires := parse_http_date_safe(reply.headers.get("Expires", "")):
        forecast.due_at = max(forecast.due_at, datetime.fromtimestamp(expires, forecast.due_at.tzinfo))


def _hours(reply: dict[str, Any]) -> list[tuple[float, str]]:
    return [
        (datetime.fromisoformat(step["time"]).timestamp(), _weather(ahead["summary"]["symbol_code"]))
        for step in reply["properties"]["timeseries"][:HOURS_KEPT]
        if "next_1_hours" in step["data"] and (ahead := step["data"]["next_1_hours"])
    ]


def _weather(symbol: str) -> str:
    """RECESO knows three kinds, so any dry sky counts as cloudless."""
    if "snow" in symbol:
        return "snowy"
    return "rainy" if "rain" in symbol or "sleet" in symbol else "cloudless"
