import os
import signal
import time
from datetime import timedelta

import psutil
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from listings.models import Listing
from recommender import engines, retention, subjects, tasks, training, vectors, versions
from recommender.learning.blend import Blend
from recommender.models import Event, ModelVersion, TrainingRun


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def vector_tables():
    return [name for name in connection.introspection.table_names() if name.startswith("recommender_vectors_")]


def test_a_worker_trains_once_though_killed_and_told_twice(worker, clicks, ask):
    assert ask(item="h0")["fallback"] is True
    run = subjects.queue("listings")
    subjects.send(run)
    wait_for(TrainingRun.objects.filter(state="running").exists)
    for trainer in psutil.Process(worker.process.pid).children():
        os.kill(trainer.pid, signal.SIGKILL)
    wait_for(TrainingRun.objects.exclude(finished_at=None).exists)

    run.refresh_from_db()
    assert (run.state, run.attempts) == ("done", 2), run.message
    version = ModelVersion.objects.get()
    reply = ask(item="h0")
    assert (reply["fallback"], reply["model"], len(reply["results"])) == (False, f"blend-{version.pk}", 20)
    vectors.drop_tables(version.pk)


def test_training_beats_the_no_model_list_and_says_so(trained):
    match = TrainingRun.objects.get().metrics["against"]["the no-model list"]
    assert match["cases"] == 60
    assert not match["lost"]
    assert match["new"] > 10


def test_a_model_that_loses_stays_out(trained, monkeypatch):
    live, rehearse = ModelVersion.objects.get(), Blend.rehearse

    def backwards(lesson):
        blend = rehearse(lesson)
        blend.ranker = {"linear": -blend.ranker["linear"]}
        return blend

    monkeypatch.setattr(Blend, "rehearse", backwards)
    with pytest.raises(CommandError, match="lost to the no-model list on the newest 60 events"):
        call_command("train", "listings")
    assert TrainingRun.objects.first().state == "declined"
    assert ModelVersion.objects.get() == live


def test_a_retrained_model_meets_the_live_one_on_events_that_it_has_not_seen(trained):
    call_command("train", "listings")
    assert "the live model" not in TrainingRun.objects.first().metrics["against"]
    newest = list(Event.objects.order_by("-id")[:200])[::-1]
    for event in newest:
        event.pk, event.time = None, event.time + timedelta(days=9)
    Event.objects.bulk_create(newest)
    call_command("train", "listings")
    assert TrainingRun.objects.first().metrics["against"]["the live model"]["cases"] == 70


def test_a_failure_while_storing_leaves_the_live_model(homes, monkeypatch, keys):
    call_command("train", "listings")
    live, before = ModelVersion.objects.get(), keys("h0")
    monkeypatch.setattr(vectors.VectorTable, "store", lambda *arguments: 1 / 0)
    with pytest.raises(CommandError, match="ZeroDivisionError"):
        call_command("train", "listings")
    assert versions.live("listings") == live
    assert keys("h0") == before
    with pytest.raises(ModelVersion.DoesNotExist):
        versions.switch_to(ModelVersion.objects.get(complete=False))
    assert versions.live("listings") == live


def test_rollback_replays_what_the_catalog_did_since(homes, keys):
    call_command("train", "listings")
    first, gone = ModelVersion.objects.get(), keys("h0")[0]
    Listing.objects.filter(key=gone).update(status="withdrawn")
    Listing.objects.create(key="later", city="Elsewhere")
    call_command("train", "listings")
    versions.switch_to(first)
    assert gone not in keys("h0")
    assert keys(filters={"city": "Elsewhere"}) == ["later"]


def test_old_versions_go_with_their_vectors(homes):
    for _ in range(versions.KEPT + 2):
        call_command("train", "listings")
    assert ModelVersion.objects.count() == len(vector_tables()) == versions.KEPT


def test_with_no_clicks_a_model_goes_live_and_its_lists_are_fallbacks(homes, ask):
    call_command("train", "listings")
    assert ask(item="h0")["fallback"] is True


def test_an_empty_catalog_says_why_it_cannot_be_trained(db):
    with pytest.raises(CommandError, match="no places to train on"):
        call_command("train", "places")


def test_neighbours_come_from_the_index_and_agree_with_an_exact_scan(clicks, monkeypatch):
    monkeypatch.setattr(vectors, "SCANNED_UP_TO", 100)
    call_command("train", "listings")
    with engines.engine_for(training.catalogs.registered["listings"]) as engine, connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
        space = engine.method("blend").spaces["items"]
        shares = []
        for vector in space.vectors[::100]:
            exact = set((space.vectors @ vector).argsort()[-20:].tolist())
            found = space.index(vector, 120).tolist()
            assert len(found) == 120
            shares.append(len(exact & set(found)) / 20)
        assert sum(shares) / len(shares) >= 0.9
        cursor.execute(
            "SELECT sum(pg_stat_get_xact_numscans(indexrelid)) FROM pg_index WHERE indrelid = %s::regclass",
            vector_tables(),
        )
        assert cursor.fetchone()[0] == 9


def test_a_warm_request_reads_no_table_through_the_orm(trained, ask):
    ask(visitor="ann", events=[{"item": "h0"}])
    with CaptureQueriesContext(connection) as queries:
        ask(visitor="ann", events=[{"item": "h1"}])
    assert not queries.captured_queries


def test_the_schedule_trains_what_is_due(homes):
    tasks.queue_due_training()
    tasks.queue_due_training()
    (run,) = TrainingRun.objects.filter(subject__in=["listings", "places"])
    subjects.execute(run)
    assert not training.is_due("listings")
    Listing.objects.bulk_create(Listing(key=f"later{number}") for number in range(180))
    assert not training.is_due("listings")
    Listing.objects.create(key="over a fifth")
    assert training.is_due("listings")
    subjects.execute(subjects.queue("listings"))
    assert not training.is_due("listings")
    TrainingRun.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert training.is_due("listings")


def test_a_large_catalog_gets_its_first_model_once_it_is_loaded(homes, monkeypatch):
    def runs_after_a_check():
        tasks.queue_first_training()
        return TrainingRun.objects.count()

    Listing.objects.update(created_at=timezone.now() - timedelta(minutes=2))
    assert runs_after_a_check() == 0
    monkeypatch.setattr(engines, "LARGE", len(homes) - 1)
    latest = Listing.objects.create(key="still loading")
    assert runs_after_a_check() == 0
    latest.delete()
    assert runs_after_a_check() == 1
    subjects.execute(TrainingRun.objects.get())
    assert runs_after_a_check() == 1


def test_retention_counts_from_the_day_an_event_was_stored(clicks, settings):
    retention.prune()
    assert Event.objects.count() == 1600
    old = timezone.now() - timedelta(days=settings.RETENTION_DAYS + 1)
    Event.objects.filter(pk__in=Event.objects.all()[:100]).update(stored_at=old)
    retention.prune()
    assert Event.objects.count() == 1500
