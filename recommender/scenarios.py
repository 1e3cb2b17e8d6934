"""Keep scenarios ready to serve."""

from typing import Any

from django.db import connection

from recommender import catalogs, subjects
from recommender.models import ModelVersion, Scenario


def create_missing(**signal: Any) -> None:
    if Scenario._meta.db_table in connection.introspection.table_names():
        declared = [
            Scenario(catalog=catalog.name, slug=slug, **fields)
            for catalog in catalogs.registered.values()
            for slug, fields in catalog.scenarios.items()
        ]
        Scenario.objects.bulk_create(declared, ignore_conflicts=True)


def train_if_needed(instance: Scenario, **signal: Any) -> None:
    """Selecting a method that the live model lacks queues a run. `blend` serves meanwhile."""
    catalog = catalogs.registered[instance.catalog]
    live = ModelVersion.objects.filter(subject=catalog.name, live=True, details__methods__contains=instance.method)
    if instance.method != "blend" and catalog.method(instance.method).needs_training and not live.exists():
        subjects.queue(catalog.name)
