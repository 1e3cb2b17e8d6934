import pytest
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command

from recommender import versions
from recommender.models import ModelVersion, TrainingRun

RUNS = "/admin/recommender/trainingrun/"


def test_retrain_now_queues_one_run_however_often_it_is_pressed(operator):
    for _ in range(2):
        operator.post(RUNS + "retrain/listings/")
    assert list(TrainingRun.objects.values_list("subject", "state")) == [("listings", "queued")]
    assert operator.get(RUNS + "retrain/places/").status_code == 405
    assert operator.post(RUNS + "retrain/boats/").status_code == 404


def test_rolling_back_makes_the_earlier_model_live(operator, homes):
    for _ in range(2):
        call_command("train", "listings")
    newer, older = ModelVersion.objects.all()
    assert versions.live("listings") == newer
    assert f"Model {older} is live" in operator.post(f"{RUNS}switch/{older.pk}/", follow=True).text
    assert versions.live("listings") == older
    gone = newer.pk
    newer.delete()
    assert "no longer kept" in operator.post(f"{RUNS}switch/{gone}/", follow=True).text
    assert versions.live("listings") == older


def test_a_run_shows_its_metrics_and_what_it_was_tested_against(operator):
    match = {"new": 11.5, "rival": 17.25, "cases": 1500, "lost": True}
    run = TrainingRun.objects.create(
        subject="listings", metrics={"recall@20": 41.07, "against": {"the live model": match}}
    )
    page = operator.get(f"{RUNS}{run.pk}/change/").text
    assert all(text in page for text in ("Recall@20", "41.07", "The live model", "17.25", "Lost"))


@pytest.mark.parametrize("action", ["retrain/listings/", "switch/1/"])
def test_a_reader_cannot_train_or_switch(staff, action):
    Group.objects.create(name="Readers").permissions.add(Permission.objects.get(codename="view_trainingrun"))
    reader = staff("Readers")
    assert "Retrain now" not in reader.get(RUNS).text
    assert reader.post(RUNS + action).status_code == 403
