from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from foundation import revisions
from listings.models import PriceSettings
from listings.valuation import markets
from recommender import versions
from recommender.models import TrainingRun

RETRAIN_AFTER = timedelta(hours=23)


def is_due(subject: str) -> bool:
    """At once for a first model or a new market, and after that daily if its prices or its method have changed."""
    candidates, version = markets.candidates(), versions.live(subject)
    if not candidates or not version:
        return bool(candidates)
    last_run = TrainingRun.objects.filter(subject=subject).first()
    if last_run and timezone.now() - last_run.created_at < RETRAIN_AFTER:
        # After a run that changed nothing, trying again within the day would end the same way.
        untried = [asdict(choices[0]) for choices in candidates] != version.details["candidates"]
        return untried and last_run.pk == version.run_id
    asking = any(choices[0].basis == "listings" for choices in candidates)
    return (
        revisions.current("sales") != version.revision
        or (asking and revisions.current("listings") != version.details["listings_revision"])
        or PriceSettings.current().method != version.details["method"]
    )
