"""Store a trained model in the database, and switch to it in one step."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import safetensors.numpy
from django.db import connection, transaction

from foundation import revisions
from foundation.sql import prepared
from recommender import vectors
from recommender.learning.arrays import Array, State
from recommender.models import ModelPart, ModelVersion, TrainingRun

KEPT = 3  # for rolling back, and for requests under way during a switch


def pack(state: State) -> bytes:
    return safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in state.items()})


def unpack(content: bytes) -> State:
    return {name: np.require(array, requirements="W") for name, array in safetensors.numpy.load(content).items()}


def publish(
    run: TrainingRun,
    revision: int,
    parts: Mapping[str, bytes],
    spaces: Mapping[str, tuple[Array, Array]],
    details: dict[str, Any],
    metric: Literal["ip", "l2"] = "ip",
) -> ModelVersion:
    """Write a version's parts and its spaces, each given as rows and their vectors, then make it live."""
    version = ModelVersion.objects.create(subject=run.subject, run=run, revision=revision, details=details)
    with connection.cursor() as cursor:
        statement = f"COPY {ModelPart._meta.db_table} (version_id, name, content) FROM STDIN (FORMAT binary)"
        with cursor.copy(statement) as copy:
            copy.set_types(["int8", "text", "bytea"])
            for name, content in parts.items():
                copy.write_row((version.pk, name, content))
    for space, (rows, values) in spaces.items():
        vectors.VectorTable(version.pk, space, metric).store(rows, values)
    version.complete = True
    version.save()
    switch_to(version)
    stored = ModelVersion.objects.filter(subject=run.subject)
    for old in stored.exclude(pk__in=stored.filter(complete=True)[:KEPT]):
        vectors.drop_tables(old.pk)
        old.delete()
    return version


@transaction.atomic
def switch_to(version: ModelVersion) -> None:
    """Also the way to roll back. Each web process replays the catalog's later changes before it answers."""
    ModelVersion.objects.filter(subject=version.subject, live=True).update(live=False)
    if not ModelVersion.objects.filter(pk=version.pk, complete=True).update(live=True):
        raise ModelVersion.DoesNotExist(f"{version} was never finished, or has been deleted.")
    revisions.reread()


@revisions.cached
def live(subject: str) -> ModelVersion | None:
    return ModelVersion.objects.filter(subject=subject, live=True).first()


def read(version: ModelVersion, name: str) -> bytes:
    statement = f"SELECT content FROM {ModelPart._meta.db_table} WHERE version_id = $1 AND name = $2"
    return prepared(statement, version.pk, name)[0][0]
