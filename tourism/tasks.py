from celery import shared_task

from tourism.context import weather


@shared_task
def refresh_weather() -> None:
    weather.refresh()
