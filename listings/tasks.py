import contextlib
from typing import Any

from celery import shared_task
from kombu.exceptions import OperationalError

from listings import alerts, enquiries
from listings.valuation import ranking


def queue(task: Any) -> None:
    """For tasks that also run on a schedule, which makes up for a broker that is down now."""
    with contextlib.suppress(OperationalError):
        task.apply_async(retry=False)


@shared_task(autoretry_for=(OSError,), retry_backoff=10, max_retries=4)
def mail_enquiries() -> None:
    enquiries.mail_waiting()


@shared_task
def value_listings() -> None:
    ranking.refresh(wait=False)


@shared_task
def ask_to_confirm() -> None:
    alerts.ask_to_confirm()


@shared_task
def send_alerts() -> None:
    alerts.prune()
    alerts.ask_to_confirm()
    alerts.send_news()
