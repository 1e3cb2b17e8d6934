import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from listings.models import Listing
from recommender import retention
from recommender.events import record
from recommender.lists import first_id_at
from recommender.models import DailyResult, Event, Scenario, ServedList
from recommender.rollups import roll_up
from recommender.serving import Ask, recommend

VISITOR = uuid.uuid4()


def served(items, days_ago=0, slug="for-you", **fields):
    time = timezone.now() - timedelta(days=days_ago)
    return ServedList.objects.create(
        id=uuid.UUID(int=first_id_at(time).int | uuid.uuid4().int % 2**80),
        time=time,
        scenario=Scenario.objects.get(catalog="listings", slug=slug),
        items=[item.pk for item in items],
        **{"visitor": VISITOR, "milliseconds": 1} | fields,
    )


def results(*names, slug=None):
    rows = DailyResult.objects.filter(catalog="listings", scenario__slug=slug).order_by("day")
    return list(rows.values_list(*names))


def test_a_day_is_summed_for_each_scenario_and_for_the_catalog(homes):
    first = served(homes[:6], milliseconds=2, model_version=1)
    served(homes[3:9], milliseconds=4, visitor=None)
    second = served(homes[6:12], slug="similar", milliseconds=30)
    served([])
    for item, shown, kind in [(0, first, "view"), (1, first, "view"), (6, second, "view"), (6, second, "enquiry")]:
        record("listings", VISITOR, homes[item].pk, kind, served_list=shown.id)
    roll_up()
    roll_up()
    names = "lists", "followed", "clicked", "enquired", "fallbacks", "coverage", "median_milliseconds"
    assert results(*names, slug="for-you") == [(2, 1, 1, 0, 1, 9 / 60, 3)]
    assert results(*names, slug="similar") == [(1, 1, 1, 1, 1, 6 / 60, 30)]
    assert results(*names) == [(3, 2, 2, 1, 2, 12 / 60, 4)]


def test_a_dismissal_a_passed_on_link_and_an_item_from_elsewhere_are_no_clicks(homes):
    shown = served(homes[:3])
    record("listings", VISITOR, homes[0].pk, "dismiss", served_list=shown.id)
    record("listings", uuid.uuid4(), homes[1].pk, served_list=shown.id)
    record("listings", VISITOR, homes[9].pk, served_list=shown.id)
    roll_up()
    assert results("followed", "clicked") == [(1, 0)]


def test_a_real_list_and_its_click_are_counted(homes):
    answer = recommend(Ask("listings", visitor=VISITOR, limit=6))
    record("listings", VISITOR, answer.results[2].id, served_list=answer.id)
    recommend(Ask("listings", preview=True))
    roll_up()
    assert results("lists", "clicked", "coverage") == [(1, 1, 0.1)]


def test_coverage_is_of_what_is_live(homes):
    served(homes[:30])
    Listing.objects.exclude(pk__in=[home.pk for home in homes[20:40]]).update(status="sold")
    roll_up()
    assert results("coverage") == [(0.5,)]


def test_a_click_on_the_next_day_still_counts(homes):
    shown = served(homes[:3], days_ago=1)
    roll_up()
    record("listings", VISITOR, homes[0].pk, served_list=shown.id)
    roll_up()
    assert results("clicked", "final") == [(1, False)]


@pytest.mark.parametrize(("retention_days", "lists_left"), [(395, 2), (1, 1)])
def test_pruning_loses_no_count_even_after_weeks_without_a_worker(homes, settings, retention_days, lists_left):
    settings.RETENTION_DAYS = retention_days
    for days_ago in (20, 7, 1, 0):
        shown = served(homes[:3], days_ago)
        record("listings", VISITOR, homes[0].pk, served_list=shown.id)
        Event.objects.filter(served_list=shown.id).update(stored_at=shown.time)
    for _ in range(2):
        retention.prune()
        roll_up()
    assert ServedList.objects.count() == lists_left
    assert results("lists", "clicked") == [(1, 1)] * 4


def test_a_day_that_has_lost_some_lists_is_not_counted_again(homes):
    gone, _kept = served(homes[:3], days_ago=3), served(homes[:3], days_ago=3)
    roll_up()
    gone.delete()
    roll_up()
    assert results("lists") == [(2,)]
