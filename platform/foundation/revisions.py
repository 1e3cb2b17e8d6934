"""Keep what a process holds in memory as fresh as the database, for one small query a request.

Triggers raise a counter on every write to a watched table, whoever makes it. The counter's row stays
locked until the writer commits, so revisions are in commit order and a reader never misses one.
"""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from django.core.signals import request_finished, request_started
from django.db import connection
from django.db.models import Model

from foundation.sql import prepared

SETTINGS = "settings"
FUNCTIONS = """
CREATE SEQUENCE IF NOT EXISTS foundation_revision_number;
CREATE OR REPLACE FUNCTION raise_revision() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO foundation_revision VALUES (TG_ARGV[0], nextval('foundation_revision_number'))
    ON CONFLICT (name) DO UPDATE SET number = nextval('foundation_revision_number');
    RETURN NULL;
END $$;
CREATE OR REPLACE FUNCTION log_changes() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO foundation_change (catalog, record, revision)
    SELECT TG_ARGV[0], id, (SELECT number FROM foundation_revision WHERE name = TG_ARGV[0]) FROM changed
    ON CONFLICT (catalog, record) DO UPDATE SET revision = excluded.revision;
    RETURN NULL;
END $$;
"""

Value = TypeVar("Value")
_watched: dict[type[Model], str] = {}
_request = threading.local()


def watch(*models: type[Model], name: str = SETTINGS) -> None:
    """Raise the named revision on writes to these tables. Under a catalog's name, changed ids are logged too."""
    _watched.update(dict.fromkeys(models, name))


def install_triggers(**signal: Any) -> None:
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names(cursor)
        cursor.execute(FUNCTIONS)
        for model, name in _watched.items():
            table = model._meta.db_table
            if table not in tables:
                continue
            cursor.execute(
                f"""CREATE OR REPLACE TRIGGER revise BEFORE INSERT OR UPDATE OR DELETE ON {table}
                    FOR EACH STATEMENT EXECUTE FUNCTION raise_revision('{name}')"""
            )
            if name != SETTINGS:
                for write, rows in [("INSERT", "NEW"), ("UPDATE", "NEW"), ("DELETE", "OLD")]:
                    cursor.execute(
                        f"""CREATE OR REPLACE TRIGGER log_{write} AFTER {write} ON {table}
                            REFERENCING {rows} TABLE AS changed
                            FOR EACH STATEMENT EXECUTE FUNCTION log_changes('{name}')"""
                    )


def current(name: str = SETTINGS) -> int:
    """The named revision. A request reads all of them once; other callers read them each time."""
    numbers = getattr(_request, "numbers", None)
    if numbers is None:
        numbers = dict(prepared("SELECT name, number FROM foundation_revision"))
        if getattr(_request, "open", False):
            _request.numbers = numbers
    return numbers.get(name, 0)


def reread() -> None:
    """Call after a write whose effect the same request must see."""
    _request.numbers = None


def cached(function: Callable[..., Value]) -> Callable[..., Value]:
    """Remember a function's results in this process until a table watched as `SETTINGS` changes."""

    @functools.lru_cache(maxsize=1)
    def at(revision: int) -> Callable[..., Value]:
        return functools.lru_cache(maxsize=1024)(function)

    @functools.wraps(function)
    def fresh(*arguments: Hashable) -> Value:
        return at(current())(*arguments)

    return fresh


def _mark_request(signal: object, **details: Any) -> None:
    _request.open, _request.numbers = signal is request_started, None


request_started.connect(_mark_request)
request_finished.connect(_mark_request)
