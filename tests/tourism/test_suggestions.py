import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pytest
from django.db import connection

from recommender import visitors
from recommender.models import Scenario
from tests.tourism import paris
from tests.tourism.paris import DAY, HERE, WEDNESDAY
from tourism import suggestions, tasks
from tourism.models import Forecast, OptIn, Place, Suggestion, Traveller

BY_THE_MUSEUMS = HERE[0] + 0.006, HERE[1]
HOUR = timedelta(hours=1)


@pytest.fixture
def opt_in(town, clock, visitor, push_service):
    Traveller.objects.create(visitor=visitor, interests={"Museum": 1})
    return OptIn.objects.create(visitor=visitor, subscription=push_service.subscription)


def walk_to(position, visitor):
    suggestions.locate(visitor, *position)
    suggestion = suggestions.suggest(visitor, present=True)
    return suggestion and suggestion.place.key


def rain_from(moment):
    Forecast.objects.create(north=489, east=24, hours=[[moment - 3600, "cloudless"], [moment, "rainy"]])


def test_nothing_is_kept_or_suggested_without_opting_in(town, clock, visitor):
    assert walk_to(BY_THE_MUSEUMS, visitor) is None
    assert not any(visitors.export(visitor).values())


def test_only_a_place_that_is_near_open_and_suited_is_suggested(opt_in, visitor):
    assert walk_to(HERE, visitor) is None
    assert walk_to(BY_THE_MUSEUMS, visitor) == "museum-2"


def test_suggestions_are_spaced_capped_and_never_repeated(opt_in, clock, visitor):
    OptIn.objects.update(daily_cap=2)
    made = [walk_to(BY_THE_MUSEUMS, visitor)]
    for later in (HOUR / 6, HOUR, 2 * HOUR, DAY, DAY + HOUR):
        clock.now = WEDNESDAY + later
        made.append(walk_to(BY_THE_MUSEUMS, visitor))
    assert [bool(key) for key in made] == [True, False, True, False, True, False]
    assert set(made) == {"museum-1", "museum-2", "museum-3", None}


@pytest.mark.parametrize(("hour", "quiet"), [(22, True), (3, True), (8, True), (9, False)])
def test_quiet_hours_are_the_visitors_own(opt_in, clock, visitor, hour, quiet):
    Place.objects.update(opening_hours="24/7")
    clock.now = WEDNESDAY.replace(hour=hour)
    assert (walk_to(BY_THE_MUSEUMS, visitor) is None) == quiet


def test_a_meal_is_pushed_once_as_it_nears(opt_in, clock, visitor, push_service):
    for hour, minute in [(10, 50), (11, 0), (11, 0), (11, 55), (13, 0)]:
        clock.now = WEDNESDAY.replace(hour=hour, minute=minute)
        suggestions.locate(visitor, *HERE)
        suggestions.push_if_due(visitor)
    (message,) = push_service.messages()
    assert message["title"].startswith("For lunch: Restaurant")
    assert message["body"].startswith("Indoors, open until 23:00")


def test_a_lunch_on_each_side_of_the_date_line_gets_one_suggestion(opt_in, clock, visitor):
    for name, position in [("Asia/Tokyo", (35.68, 139.77)), ("Pacific/Honolulu", (21.31, -157.86))]:
        Place.objects.create(
            key=name, name=name, categories=["Restaurant"], latitude=position[0], longitude=position[1]
        )
        clock.now = WEDNESDAY.replace(hour=11, tzinfo=ZoneInfo(name))
        walk_to(position, visitor)
    assert Suggestion.objects.get().place.key == "Asia/Tokyo"


def test_nothing_is_suggested_while_the_scenario_names_a_deleted_class(opt_in, visitor, caplog):
    Scenario.objects.filter(slug="suggestions").update(filters={"place_class": "Crypt"})
    assert walk_to(BY_THE_MUSEUMS, visitor) is None
    assert "Crypt is not a class" in caplog.text


def test_one_tap_stops_suggestions_and_a_made_up_link_does_not(opt_in, clock, visitor, push_service, client):
    clock.now = WEDNESDAY.replace(hour=18)
    suggestions.locate(visitor, *HERE)
    suggestions.push_if_due(visitor)
    assert client.post(f"/guide/suggestions/stop/{opt_in.pk}:wrong/").status_code == 404
    assert OptIn.objects.exists()
    assert client.post(urlsplit(push_service.messages()[0]["stop_url"]).path).status_code == 204
    assert not OptIn.objects.exists()


def test_a_lapsed_subscription_is_dropped(opt_in, clock, visitor, push_service):
    clock.now, push_service.status = WEDNESDAY.replace(hour=18), 410
    suggestions.locate(visitor, *HERE)
    suggestions.push_if_due(visitor)
    assert OptIn.objects.filter(subscription__isnull=True).exists()


def test_only_the_last_position_is_kept_rounded_and_briefly(opt_in, clock, visitor):
    suggestions.locate(visitor, 45.123456, 4.5)
    suggestions.locate(visitor, 48.861234, 2.354321)
    assert list(OptIn.objects.values_list("latitude", "longitude")) == [(48.861, 2.354)]
    clock.now += 3.01 * HOUR
    assert suggestions.suggest(visitor, present=True) is None
    tasks.queue_suggestions()
    assert list(OptIn.objects.values_list("latitude", "longitude")) == [(None, None)]


def test_tasks_that_run_at_once_push_once(transactional_db, opt_in, visitor, push_service, settings):
    def task(_number):
        suggestions.push_if_due(visitor)
        connection.close()

    settings.WEATHER = "met-norway"
    rain_from(WEDNESDAY.timestamp())
    suggestions.locate(visitor, *HERE)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(task, range(4)))
    assert [message["title"][:26] for message in push_service.messages()] == ["Rain is coming. Try Museum"]


def test_a_worker_delivers_a_push_when_the_weather_turns(transactional_db, visitor, push_service, monkeypatch, request):
    paris.build()
    Place.objects.update(opening_hours="24/7")
    Traveller.objects.create(visitor=visitor, interests={"Museum": 1})
    OptIn.objects.create(visitor=visitor, subscription=push_service.subscription, quiet_from="0:00", quiet_until="0:00")
    suggestions.locate(visitor, *HERE)
    rain_from(time.time())
    monkeypatch.setenv("HEREABOUTS_WEATHER", "met-norway")
    monkeypatch.setenv("HEREABOUTS_WEATHER_URL", push_service.url)
    request.getfixturevalue("worker")
    tasks.queue_suggestions.delay()
    deadline = time.monotonic() + 90
    while not push_service.requests and time.monotonic() < deadline:
        time.sleep(0.1)
    (message,) = push_service.messages()
    assert message["title"].startswith("Rain is coming")
    assert message["url"].endswith(Suggestion.objects.get().get_absolute_url())
