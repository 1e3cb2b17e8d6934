"""Run a job once, one at a time, however often its task is delivered."""

import logging
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection
from django.utils import timezone

from foundation.models import Job

logger = logging.getLogger(__name__)
MAX_ATTEMPTS = 3
AnyJob = TypeVar("AnyJob", bound=Job)


class Declined(Exception):
    """The job ran as it should and, for the reason given, changed nothing."""


@contextmanager
def turn(name: str, *, wait: bool = True) -> Iterator[bool]:
    """Hold the named advisory lock, and yield whether we got it. PostgreSQL frees it if we are killed."""
    number = zlib.crc32(name.encode())
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {'pg_advisory_lock' if wait else 'pg_try_advisory_lock'}(%s)", [number])
        held = wait or cursor.fetchone()[0]
    try:
        yield held
    finally:
        if held and connection.is_usable():
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [number])


def run(job: AnyJob, lock: str, work: Callable[[AnyJob], str]) -> None:
    """Wait for `lock`, do the work and record how it ended. `work` returns the closing message.

    A job found running once the lock is ours was killed, and starts again.
    """
    with turn(lock):
        job.refresh_from_db()
        if job.finished_at:
            return
        if job.attempts >= MAX_ATTEMPTS:
            finish(job, Job.State.FAILED, f"Killed {job.attempts} times. The machine may be short of memory.")
            return
        job.state, job.started_at, job.attempts = Job.State.RUNNING, timezone.now(), job.attempts + 1
        job.save()
        try:
            finish(job, Job.State.DONE, work(job))
        except Declined as reason:
            finish(job, Job.State.DECLINED, str(reason))
        except Exception as error:
            logger.exception("%s failed", job)
            finish(job, Job.State.FAILED, f"{type(error).__name__}: {error}")


def finish(job: Job, state: Job.State, message: str) -> None:
    job.state, job.message, job.progress, job.finished_at = state, message, 1, timezone.now()
    job.save()
