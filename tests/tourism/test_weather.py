import json
import time
from datetime import UTC, datetime

import pytest
from django.utils import timezone
from django.utils.http import http_date

from tourism.context import weather
from tourism.models import Forecast, Place

PARIS = 48.8606, 2.3376
HOUR = time.time() // 3600 * 3600


@pytest.fixture
def met(db, local_server, settings):
    settings.WEATHER, settings.WEATHER_URL = "met-norway", local_server.url
    steps = [
        {
            "time": f"{datetime.fromtimestamp(HOUR + 3600 * hour, UTC):%Y-%m-%dT%H:%M:%SZ}",
            "data": {"next_1_hours": {"summary": {"symbol_code": symbol}}},
        }
        for hour, symbol in enumerate(["partlycloudy_day", "lightrainshowers_day", "heavysnow", "sleet"])
    ]
    local_server.body = json.dumps({"properties": {"timeseries": [*steps, {"time": "", "data": {}}]}}).encode()
    local_server.headers = {"Expires": http_date(HOUR + 7200), "Last-Modified": http_date(HOUR)}
    for key in ("louvre", "tuileries"):
        Place.objects.create(key=key, name=key, latitude=PARIS[0], longitude=PARIS[1])
    return local_server


def refresh_when_due():
    Forecast.objects.update(due_at=timezone.now())
    weather.refresh()


def test_reading_the_weather_never_calls_the_service(met):
    assert weather.at(*PARIS, HOUR) is None
    assert met.requests == []


def test_each_hour_has_its_weather_and_other_times_and_areas_have_none(met):
    weather.refresh()
    hours = [weather.at(*PARIS, HOUR + 3600 * hour + 60) for hour in range(-1, 5)]
    assert hours == [None, "cloudless", "rainy", "snowy", "rainy", None]
    assert weather.at(48.83, 2.37, HOUR) == "cloudless"
    assert weather.at(45.76, 4.83, HOUR) is None


def test_requests_keep_to_the_terms_of_service(met, settings):
    weather.refresh()
    weather.refresh()
    (request,) = met.requests
    assert request.path == "/weatherapi/locationforecast/2.0/compact?lat=48.9&lon=2.3"
    assert settings.SITE_URL in request.headers["User-Agent"]
    assert Forecast.objects.get().due_at.timestamp() == HOUR + 7200

    met.status, met.body = 304, b""
    refresh_when_due()
    assert met.requests[1].headers["If-Modified-Since"] == http_date(HOUR)
    assert (weather.at(*PARIS, HOUR), Forecast.objects.get().error) == ("cloudless", "")


@pytest.mark.parametrize(("status", "body"), [(429, b""), (500, b""), (200, b"<html>"), (200, b"[]"), (200, b"{}")])
def test_a_failing_service_is_left_alone_and_the_last_forecast_stays(met, status, body):
    weather.refresh()
    Place.objects.create(key="lyon", name="Lyon", latitude=45.76, longitude=4.83)
    met.status, met.body = status, body
    refresh_when_due()
    assert len(met.requests) == 2
    assert Forecast.objects.exclude(error="").count() == 1
    assert weather.at(*PARIS, HOUR) == "cloudless"


def test_nothing_is_fetched_or_used_while_weather_is_off(met, settings):
    weather.refresh()
    settings.WEATHER = "off"
    refresh_when_due()
    assert (len(met.requests), weather.at(*PARIS, HOUR)) == (1, None)
