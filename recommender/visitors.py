"""Who a visitor is to us: a random-looking id, and the rows that carry it."""

import uuid
from typing import Any

from django.apps import apps
from django.db import transaction

from recommender.models import ServedList, VisitorData

NAMESPACE = uuid.UUID("0b6c2f0e-58f1-4a53-9d0a-7f3a41c7d2e9")


def visitor_id(name: str, partner_id: int | None) -> uuid.UUID:
    """The id of a visitor named in an API call or a click log. The same name at two partners is two visitors."""
    return uuid.uuid5(NAMESPACE, f"{partner_id or ''}:{name}")


def _tables() -> list[Any]:
    return [model for model in apps.get_models() if issubclass(model, VisitorData)]


def export(visitor: uuid.UUID) -> dict[str, list[dict[str, Any]]]:
    tables = {model._meta.model_name: model.objects.values() for model in _tables()}
    tables["servedlist"] = ServedList.objects.values("id", "time", "items")
    return {name: list(rows.filter(visitor=visitor)) for name, rows in tables.items()}


@transaction.atomic
def erase(visitor: uuid.UUID) -> None:
    for model in _tables():
        model.objects.filter(visitor=visitor).delete()
    ServedList.objects.filter(visitor=visitor).update(visitor=None)
