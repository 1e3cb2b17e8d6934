"""Prepared statements, for the few queries that every recommendation makes."""

from collections.abc import Mapping, Sequence
from typing import Any

import psycopg
from django.db import connection


def prepared(statement: str, values: Sequence[Any] | Mapping[str, Any] | None = None) -> list[tuple[Any, ...]]:
    """Run a statement that PostgreSQL plans once per connection. Django's own cursors never prepare."""
    database = connection.connection or connection.cursor().connection
    database.prepare_threshold = database.prepare_threshold or 1_000_000  # None, Django's default, forbids it
    with connection.wrap_database_errors:
        return psycopg.Cursor(database).execute(statement, values, prepare=True, binary=True).fetchall()
