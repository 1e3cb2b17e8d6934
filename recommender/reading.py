"""Read a catalog and its click log out of the database and into arrays."""

import json
from datetime import timedelta

import numpy as np
from django.db import connection
from django.db.models import Sum
from django.utils import timezone

from recommender.catalogs import Catalog
from recommender.learning.arrays import Array
from recommender.learning.items import Items
from recommender.learning.log import Log
from recommender.learning.queries import STRENGTHS
from recommender.models import ViewCount

SCHEMA_SAMPLE = 30_000
VIEW_DAYS = 30
COLUMNS = {"id": ">i8", "visitor": ">i8", "item": ">i8", "time": ">f8", "strength": ">f4", "context": ">i8"}
# PostgreSQL's binary COPY: a field count, then each value after its size. No value here is null.
ROW = np.dtype([("fields", ">i2"), *(f for name, kind in COLUMNS.items() for f in [(f"_{name}", ">i4"), (name, kind)])])
HEADER_BYTES, END_BYTES = 19, 2
CONTEXT_HASH = "coalesce(jsonb_hash_extended(context, 0), 0)"


def read_items(catalog: Catalog) -> Items:
    records = catalog.records().order_by("id")
    ids = np.fromiter(records.values_list("id", flat=True), np.int64)
    if len(ids) <= SCHEMA_SAMPLE:
        return Items.of(catalog.items(records))
    ids = np.random.default_rng(0).choice(ids, SCHEMA_SAMPLE, replace=False)
    return Items.of(catalog.items(records), list(catalog.items(records.filter(id__in=ids.tolist()))))


def read_log(catalog: Catalog, items: Items, latest: int | None = None) -> tuple[Log, Array]:
    """The log, or its `latest` stored events, and each event's id."""
    strength = " ".join(f"WHEN '{name}' THEN {value}" for name, value in STRENGTHS.items())
    source = "recommender_event WHERE catalog = %s"
    if latest:
        source = f"(SELECT * FROM {source} ORDER BY id DESC LIMIT {latest}) AS latest WHERE true"
    data = bytearray()
    with connection.cursor() as cursor:
        columns = f"""id, uuid_hash_extended(visitor, 0), item, date_part('epoch', time),
            (CASE type {strength} END)::float4, {CONTEXT_HASH}"""
        with cursor.copy(f"COPY (SELECT {columns} FROM {source}) TO STDOUT (FORMAT binary)", [catalog.name]) as copy:
            for piece in copy:
                data += piece
        cursor.execute(f"SELECT DISTINCT {CONTEXT_HASH}, context FROM {source} AND context IS NOT NULL", [catalog.name])
        described = dict(cursor.fetchall())
    table = np.frombuffer(memoryview(data)[HEADER_BYTES:-END_BYTES], ROW)
    rows = items.locate(table["item"].astype(np.int64))
    order = np.lexsort((table["id"], table["time"]))
    order = order[rows[order] >= 0]
    hashes, situations = np.unique(table["context"][order], return_inverse=True)
    log = Log(
        table["visitor"][order].astype(np.int64),
        rows[order],
        table["time"][order].astype(float),
        table["strength"][order].astype(np.float32),
        situations,
        [json.loads(described.get(key, "{}")) or {} for key in hashes.tolist()],
    )
    return log, table["id"][order].astype(np.int64)


def read_views(catalog: Catalog, items: Items) -> Array:
    """Recent views by people who are not followed, by row."""
    recent = ViewCount.objects.filter(catalog=catalog.name, day__gte=timezone.now() - timedelta(days=VIEW_DAYS))
    ids, counts = np.array(recent.values_list("item").annotate(Sum("count")), np.int64).reshape(-1, 2).T
    rows = items.locate(ids)
    return np.bincount(rows[rows >= 0], counts[rows >= 0], len(items))
