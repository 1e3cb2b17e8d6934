import json
from datetime import timedelta

import pytest
from django.utils import timezone

from benchmarks.sites import eventually
from foundation.models import SiteIdentity
from hereabouts import tasks
from listings.models import Enquiry
from recommender.models import DailyResult, Scenario, TrainingRun
from tourism.models import Place


def notices(client):
    return " ".join(notice.text for notice in client.get("/admin/").context["notices"])


@pytest.fixture
def healthy(db, settings):
    settings.EMAIL_CONFIGURED, settings.WEATHER = True, "met-norway"
    SiteIdentity.objects.create(contact_email="office@example.com")
    Place.objects.create(key="p", name="Zoo", latitude=1, longitude=1)
    tasks.heartbeat()


def test_rates_are_weighted_by_lists_and_a_day_without_any_is_a_gap(operator):
    scenario = Scenario.objects.get(catalog="listings", slug="for-you")
    for days_ago, lists, clicked in [(40, 500, 500), (2, 180, 9), (0, 20, 5)]:
        for each in (scenario, None):
            counts = {"lists": lists, "followed": lists // 2, "clicked": clicked, "enquired": 1, "fallbacks": 10}
            day, times = timezone.localdate() - timedelta(days_ago), {"median_milliseconds": 2, "slow_milliseconds": 9}
            DailyResult.objects.create(catalog="listings", scenario=each, day=day, **counts, **times)
    summary = operator.get("/admin/").context["summary"]
    assert [summary["totals"][name] for name in ("lists", "click_through", "fallback_share")] == [200, 14, 10]
    assert json.loads(summary["charts"][0]["data"])["datasets"][0]["data"] == [10, None, 50]
    assert operator.get("/admin/?days=90").context["summary"]["totals"]["lists"] == 700
    assert operator.get("/admin/?catalog=places&days=x").context["summary"] is None


def test_a_healthy_site_has_no_notices(healthy, operator):
    assert notices(operator) == ""


def test_missing_mail_and_weather_are_flagged(healthy, operator, settings):
    settings.EMAIL_CONFIGURED, settings.WEATHER = False, "off"
    assert "No mail server" in notices(operator) and "Weather is off" in notices(operator)


def test_mail_that_fails_is_flagged_to_those_it_concerns(healthy, operator, staff):
    Enquiry.objects.create(agent_email="south@example.com", error="Connection refused")
    assert "1 enquiry could not be mailed" in notices(operator)
    assert notices(staff("Agents", "north@example.com")) == ""


def test_a_failed_run_is_flagged_until_one_succeeds(healthy, operator):
    TrainingRun.objects.create(subject="places", state="failed", message="MemoryError", finished_at=timezone.now())
    assert "training of places failed: MemoryError" in notices(operator)
    TrainingRun.objects.create(subject="places", state="done", finished_at=timezone.now())
    assert notices(operator) == ""


def test_a_run_that_no_worker_takes_is_flagged(healthy, operator):
    TrainingRun.objects.create(subject="places")
    assert notices(operator) == ""
    TrainingRun.objects.update(created_at=timezone.now() - timedelta(minutes=10))
    assert "training queue" in notices(operator)


def test_the_notice_of_no_worker_goes_when_one_starts(transactional_db, operator, request):
    assert "No worker" in notices(operator)
    request.getfixturevalue("worker")
    eventually(tasks.worker_is_alive)
    assert "No worker" not in notices(operator)
