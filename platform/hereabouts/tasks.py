from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from django.core.cache import cache

HEARTBEAT, SILENCE_SECONDS = "heartbeat", 300


@shared_task
def heartbeat() -> None:
    """It takes the scheduler, the broker and a worker to get here."""
    cache.set(HEARTBEAT, True, SILENCE_SECONDS)


@worker_ready.connect
def first_heartbeat(**signal: Any) -> None:
    heartbeat()


def worker_is_alive() -> bool:
    return bool(cache.get(HEARTBEAT))
