"""Forget old events and lists."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from recommender.lists import first_id_at
from recommender.models import Event, ServedList, ViewCount

SERVED_LIST_DAYS = 7


def prune() -> None:
    now = timezone.now()
    oldest = now - timedelta(days=settings.RETENTION_DAYS)
    Event.objects.filter(stored_at__lt=oldest).delete()
    ViewCount.objects.filter(day__lt=oldest.date()).delete()
    days = min(SERVED_LIST_DAYS, settings.RETENTION_DAYS)
    ServedList.objects.filter(id__lt=first_id_at(now - timedelta(days=days))).delete()
