from celery import shared_task

from listings import enquiries
from listings.valuation import ranking


@shared_task(autoretry_for=(OSError,), retry_backoff=10, max_retries=4)
def mail_enquiries() -> None:
    enquiries.mail_waiting()


@shared_task
def value_listings() -> None:
    ranking.refresh(wait=False)
