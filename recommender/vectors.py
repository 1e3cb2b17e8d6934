"""Vectors in pgvector: a table for each model version and space, loaded in bulk, indexed, and later dropped."""

import re
import struct
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from django.db import connection, transaction

from foundation.sql import prepared
from recommender.learning.arrays import Array

SCANNED_UP_TO = 5000  # below this an exact scan is as quick as an index
MAX_INDEXED_WIDTH = 2000
OPERATORS = {"ip": "<#>", "l2": "<->"}
# A session's vector lies between items rather than among them. HNSW's walk then misses many that IVFFlat finds.
INDEXES = {
    "ip": "ivfflat (embedding vector_ip_ops) WITH (lists = {lists})",
    "l2": "hnsw (embedding vector_l2_ops) WITH (m = 12, ef_construction = 48)",
}
MAX_LISTS = 1000
SEARCH = {
    # Without these two, an index scan stops after a few dozen rows however many were asked for.
    "hnsw.iterative_scan": "relaxed_order",
    "ivfflat.iterative_scan": "relaxed_order",
    "ivfflat.probes": 3,
    # Each scan first puts this many lists in order, which by default is all of them.
    "ivfflat.max_probes": 32,
}
COPY_HEADER, COPY_END = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"


@dataclass(frozen=True)
class VectorTable:
    version: int
    space: str
    metric: Literal["ip", "l2"] = "ip"

    @cached_property
    def name(self) -> str:
        return f"recommender_vectors_{self.version}_{re.sub('[^a-z0-9]', '_', self.space.lower())}"

    def store(self, rows: Array, vectors: Array) -> None:
        count, width = vectors.shape
        layout = [("fields", ">i2"), ("size", ">i4"), ("row", ">i4"), ("bytes", ">i4"), ("width", ">i2")]
        packed = np.zeros(count, [*layout, ("unused", ">i2"), ("vector", ">f4", (width,))])
        packed["fields"], packed["size"], packed["bytes"], packed["width"] = 2, 4, 4 + 4 * width, width
        packed["row"], packed["vector"] = rows, vectors
        with connection.cursor() as cursor:
            cursor.execute(f"CREATE TABLE {self.name} (row integer NOT NULL, embedding vector({width}) NOT NULL)")
            with cursor.copy(f"COPY {self.name} FROM STDIN (FORMAT binary)") as copy:
                for piece in COPY_HEADER, packed.view(np.uint8).data, COPY_END:
                    copy.write(piece)
            if count > SCANNED_UP_TO and width <= MAX_INDEXED_WIDTH:
                index = INDEXES[self.metric].format(lists=min(int(1.7 * count**0.5), MAX_LISTS))
                with transaction.atomic():
                    cursor.execute("SET LOCAL maintenance_work_mem = '1GB'")
                    cursor.execute(f"CREATE INDEX ON {self.name} USING {index}")
            cursor.execute(f"ANALYZE {self.name}")

    def nearest(self, vector: Array, count: int) -> Array:
        """The rows of the nearest vectors, roughly in order."""
        wire = struct.pack(">hh", len(vector), 0) + vector.astype(">f4").tobytes()
        limit = -(-count // 8) * 8  # few distinct statements, each with a limit that the planner can see
        ((rows,),) = prepared(
            f"""SELECT string_agg(int4send(row), '') FROM (
                    SELECT row FROM {self.name} ORDER BY embedding {OPERATORS[self.metric]} $1 LIMIT {limit}
                ) AS nearest""",
            wire,
        )
        return np.frombuffer(rows or b"", ">i4")[:count].astype(np.int64)


def drop_tables(version: int) -> None:
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            if table.startswith(f"recommender_vectors_{version}_"):
                cursor.execute(f"DROP TABLE {table}")


def prepare_connection(connection: Any, **signal: Any) -> None:
    connection.connection.execute("; ".join(f"SET {name} = {value}" for name, value in SEARCH.items()))
