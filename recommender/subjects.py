"""What can be trained, and how a run gets from a request to a worker."""

import logging
from dataclasses import dataclass

from django.db import transaction
from django.utils.module_loading import import_string
from kombu.exceptions import OperationalError

from foundation import jobs
from recommender.models import TrainingRun

logger = logging.getLogger(__name__)
LOCK = "training"


@dataclass(frozen=True)
class Subject:
    """Dotted paths, so that only a process that trains imports what training needs."""

    trainer: str  # (run) -> closing message. It publishes a version, or raises `jobs.Declined`
    is_due: str  # (name) -> whether the schedule should train it now
    evaluator: str = ""  # unless it is a catalog: (pack, methods, sample, tell) -> tables


registered: dict[str, Subject] = {}


def register(name: str, trainer: str, is_due: str, evaluator: str = "") -> None:
    registered[name] = Subject(trainer, is_due, evaluator)


def queue(subject: str) -> TrainingRun:
    """Ask a worker for a run, unless one is already waiting."""
    run = TrainingRun.objects.filter(subject=subject, state=TrainingRun.State.QUEUED).first()
    if not run:
        run = TrainingRun.objects.create(subject=subject)
        transaction.on_commit(lambda: send(run))
    return run


def send(run: TrainingRun) -> None:
    from recommender import tasks

    try:
        tasks.train.delay(run.pk)
    except OperationalError:
        logger.warning("The broker is down; %s will be sent when it is back", run)


def execute(run: TrainingRun) -> None:
    """Train in this process, once no other run is under way."""
    jobs.run(run, LOCK, import_string(registered[run.subject].trainer))
