import uuid

import pytest
from django.db import DataError, OperationalError, connection, transaction

from foundation.models import Partner
from foundation.sql import array, prepared

ADD = "INSERT INTO foundation_partner (name) VALUES ($1)"


def test_values_stay_values(db):
    text = "'; DROP TABLE é -- $2"
    found = prepared("SELECT $1::text, $2::bigint[], $3::bytea, $4::int", text, array([1, -2]), b"\0\xff", None)
    assert found == [(text, [1, -2], b"\0\xff", None)]


def test_a_uuid_arrives_whole(db):
    assert prepared("SELECT $1::uuid::text", visitor := uuid.uuid4()) == [(str(visitor),)]


def test_a_first_statement_belongs_to_its_transaction(transactional_db):
    with transaction.atomic():
        prepared(ADD, "undone")
        transaction.set_rollback(True)
    prepared(ADD, "kept")
    assert list(Partner.objects.values_list("name", flat=True)) == ["kept"]


def test_errors_are_djangos_and_a_new_connection_prepares_again(transactional_db):
    with pytest.raises(DataError, match="division by zero"):
        prepared("SELECT 1 / $1::int", 0)
    for statement in "SELECT pg_terminate_backend(pg_backend_pid())", "SELECT 1":
        with pytest.raises(OperationalError):
            prepared(statement)
    connection.close()
    assert prepared("SELECT 1 / $1::int", 1) == [(1,)]
