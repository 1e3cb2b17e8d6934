"""Prepared statements, for the few queries that every recommendation makes."""

from collections.abc import Mapping, Sequence
from typing import Any

import psycopg
from django.db import connection
from psycopg.adapt import Dumper


class Untyped(bytes):
    """A value already in the binary format of whichever type the statement expects."""


class UntypedDumper(Dumper):
    format = psycopg.pq.Format.BINARY

    def dump(self, value: Untyped) -> bytes:
        return value


psycopg.adapters.register_dumper(Untyped, UntypedDumper)


def prepared(statement: str, values: Sequence[Any] | Mapping[str, Any] | None = None) -> list[tuple[Any, ...]]:
    """Run a statement that PostgreSQL plans once per connection. Django's own cursors never prepare."""
    database = connection.connection or connection.cursor().connection
    with connection.wrap_database_errors:
        return psycopg.Cursor(database).execute(statement, values, prepare=True, binary=True).fetchall()
