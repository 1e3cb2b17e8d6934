"""Forget uploaded pictures that nothing shows any more, so that a removed photo's address stops answering."""

import re
from datetime import timedelta

from celery import shared_task
from django.db.models import F, Func, TextField
from django.utils import timezone

from foundation.imports.targets import all_targets
from foundation.models import Image, SiteIdentity

# A picture is stored before the form that it came with is saved.
GRACE = timedelta(days=1)
DIGEST = re.compile(r"[0-9a-f]{32}")


@shared_task
def forget_unused_images() -> None:
    used = set(SiteIdentity.objects.values_list("logo", flat=True))
    address = Func(F("photos"), function="unnest", output_field=TextField())
    for target in all_targets().values():
        records = target.model._default_manager.filter(photos__icontains=".webp")
        for photo in records.values_list(address, flat=True).iterator():
            used.update(DIGEST.findall(photo))
    old = Image.objects.filter(stored_at__lt=timezone.now() - GRACE)
    old.filter(pk__in=set(old.values_list("pk", flat=True)) - used).only("pk").delete()
