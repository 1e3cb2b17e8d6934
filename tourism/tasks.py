import uuid

from celery import shared_task

from tourism import suggestions
from tourism.context import weather


@shared_task
def refresh_weather() -> None:
    weather.refresh()


@shared_task
def queue_suggestions() -> None:
    suggestions.forget_the_old()
    for visitor in suggestions.located().filter(subscription__isnull=False).values_list("visitor", flat=True):
        push_suggestion.apply_async((str(visitor),), expires=600)


@shared_task
def push_suggestion(visitor: str) -> None:
    suggestions.push_if_due(uuid.UUID(visitor))
