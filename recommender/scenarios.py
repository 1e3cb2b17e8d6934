"""Keep scenarios ready to serve."""

import itertools
from typing import Any

from django.db import connection, transaction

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


@transaction.atomic
def copy_of(scenario: Scenario) -> Scenario:
    """With its boosts and pins, and without its A/B test."""
    taken = set(Scenario.objects.filter(catalog=scenario.catalog).values_list("slug", flat=True))
    slug = next(slug for number in itertools.count(2) if (slug := f"{scenario.slug[:44]}-{number}") not in taken)
    same = {name: getattr(scenario, name) for name in ("catalog", "title", "method", "filters", "options", "variety")}
    copy = Scenario.objects.create(slug=slug, **same)
    for boost in scenario.boost_list:
        copy.boosts.create(filters=boost.filters, factor=boost.factor)
    for pin in scenario.pin_list:
        copy.pins.create(key=pin.key, position=pin.position)
    return copy
