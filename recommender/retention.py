"""Forget old events and lists."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from recommender import rollups
from recommender.lists import first_id_at
from recommender.models import Event, ServedList, ViewCount

SERVED_LIST_DAYS = 7


def prune() -> None:
    now = timezone.now()
    oldest = now - timedelta(days=settings.RETENTION_DAYS)
    oldest_list = max(oldest, now - timedelta(days=SERVED_LIST_DAYS))
    rollups.roll_up(pruning_before=oldest_list)
    Event.objects.filter(stored_at__lt=oldest).delete()
    ViewCount.objects.filter(day__lt=oldest.date()).delete()
    ServedList.objects.filter(id__lt=first_id_at(oldest_list)).delete()
