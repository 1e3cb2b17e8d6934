"""Prepared statements, for the few queries that every recommendation makes.

They go through psycopg's libpq wrapper, because a cursor costs more CPU than PostgreSQL needs to answer them.
"""

from typing import Any
from uuid import UUID

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from psycopg import pq
from psycopg.adapt import Transformer
from psycopg.pq.abc import PGresult

SUCCESS = (pq.ExecStatus.TUPLES_OK, pq.ExecStatus.COMMAND_OK)
BINARY = pq.Format.BINARY


def prepared(statement: str, *values: object) -> list[tuple[Any, ...]]:
    """Run a statement, with values as $1, $2 and so on, that PostgreSQL plans once per connection.

    Bytes and UUIDs are sent in the binary format of the type that the statement expects, and other values as text.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    database = connection.connection or connection.cursor().connection
    if not database.autocommit and database.pgconn.transaction_status == pq.TransactionStatus.IDLE:
        database.execute("")  # psycopg begins a transaction only with its first query
    plans = vars(database).setdefault("plans", {})
    try:
        if statement not in plans:
            name = b"plan_%d" % len(plans)
            _checked(database.pgconn.prepare(name, statement.encode()))
            plans[statement] = name, Transformer(database)
        name, reader = plans[statement]
        binary = [value.bytes if isinstance(value, UUID) else value for value in values]
        formats = [isinstance(value, bytes) for value in binary]
        wire = [value if value is None or isinstance(value, bytes) else str(value).encode() for value in binary]
        result = _checked(database.pgconn.exec_prepared(name, wire, formats, BINARY))
    except psycopg.Error:
        with connection.wrap_database_errors:
            raise
    reader.set_pgresult(result, format=BINARY)
    rows = reader.load_rows(0, result.ntuples, tuple)
    reader.set_pgresult(None)  # the result may be a whole model
    return rows


def array(numbers: list[int]) -> str:
    """Whole numbers as one value for `prepared`."""
    return f"{{{','.join(map(str, numbers))}}}"


def _checked(result: PGresult) -> PGresult:
    if result.status in SUCCESS:
        return result
    if not result.error_field(pq.DiagnosticField.SQLSTATE):
        raise psycopg.OperationalError(result.error_message.decode())
    raise psycopg.errors.error_from_result(result)
