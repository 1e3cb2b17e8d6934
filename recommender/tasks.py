import subprocess
import sys
from datetime import timedelta

from celery import shared_task
from django.db.models import Count, Max
from django.utils import timezone
from django.utils.module_loading import import_string

from foundation import jobs
from recommender import catalogs, engines, retention, rollups, subjects
from recommender.models import TrainingRun

LOADED_AFTER = timedelta(minutes=1)  # with no new record for this long, the first load is over


@shared_task
def train(run_id: int) -> None:
    """A fresh process trains: forking after torch has run deadlocks, and its memory goes back at the end."""
    run = TrainingRun.objects.filter(pk=run_id, finished_at=None)
    for _ in range(jobs.MAX_ATTEMPTS + 1):
        if run.exists():
            subprocess.run([sys.executable, "-P", "-m", "django", "train", f"--run={run_id}"], check=False)


@shared_task
def queue_due_training() -> None:
    for name, subject in subjects.registered.items():
        if import_string(subject.is_due)(name):
            subjects.queue(name)


@shared_task
def queue_first_training() -> None:
    """With no model, each web process takes seconds to read a large catalog. That need not last until the hour."""
    for name, catalog in catalogs.registered.items():
        if not TrainingRun.objects.filter(subject=name).exists():
            records = catalog.records().aggregate(count=Count("id"), newest=Max("created_at"))
            if records["count"] > engines.LARGE and records["newest"] < timezone.now() - LOADED_AFTER:
                subjects.queue(name)


@shared_task
def resend_lost_runs() -> None:
    """Unfinished runs with nothing training were lost with a worker or a broker."""
    with jobs.turn(subjects.LOCK, wait=False) as idle:
        lost = TrainingRun.objects.filter(finished_at=None).last() if idle else None
    if lost:
        subjects.send(lost)


@shared_task
def prune() -> None:
    retention.prune()


@shared_task
def roll_up() -> None:
    rollups.roll_up()
