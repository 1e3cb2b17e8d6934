"""Write cleaned rows: copy them to a temporary table, compare them there, and only then touch the catalog."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

import orjson
from django.db import connection

from foundation.imports import attributes
from foundation.imports.targets import Target

Item = TypeVar("Item")


def chunks(items: Iterable[Item], size: int = 2000) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


@contextmanager
def staged(columns: str, rows: Iterable[str]) -> Iterator[Any]:
    """A cursor that sees rows in COPY's text format as the table `staged`. `rows` is free to use the database."""
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE staged ({columns})")
        try:
            for chunk in chunks(rows):
                with connection.wrap_database_errors, cursor.copy("COPY staged FROM STDIN") as copy:
                    copy.write("\n".join(chunk) + "\n")
            cursor.execute("ANALYZE staged")
            yield cursor
        finally:
            if connection.is_usable():
                cursor.execute("DROP TABLE staged")


def copied(value: Any) -> str:
    """As JSON, for COPY. JSON has no raw tabs or line ends, so only its backslashes need escaping."""
    return orjson.dumps(value).decode().replace("\\", "\\\\")


def refresh_statistics(table: str, written: int) -> None:
    """Embedded servers stop with the command, before autovacuum has had a look."""
    if written > 5000:
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {table}")


def take_turn(cursor: Any, name: str) -> None:
    """Keep other writers of the same kind waiting until this transaction ends."""
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('import'), hashtext(%s))", [name])


class Changes:
    """Rows on their way into a catalog. A field that a row lacks keeps its value, unless `replace` is set."""

    COLUMNS = "line bigint, data jsonb, attributes jsonb, key text GENERATED ALWAYS AS (data ->> 'key') STORED"

    def __init__(self, target: Target, *, partner: int | None = None, source: str = "", replace: bool = False) -> None:
        self.target, self.replace = target, replace
        self.table = target.model._meta.db_table
        self.written = [column.stored_as for column in target.columns if column.stored_as != "key"]
        self.names: set[str] = set()
        self.outcomes: list[tuple[int, str]] = []
        self.parameters = {
            "partner": partner,
            "source": source,
            "new": orjson.dumps(target.unknown | {"partner_id": partner, "source": source}).decode(),
        }

    def row(self, line: int, values: dict[str, Any]) -> str:
        """A row of the table `staged`."""
        extra = values.pop("attributes")
        self.names.update(name for name, value in extra.items() if value is not None)
        if self.replace:
            values = {name: self.target.unknown[name] for name in self.written} | values
        return f"{line}\t{copied(values)}\t{copied(extra)}"

    def compare(self, cursor: Any) -> Counter[str]:
        """Find what each row would do: created, updated, unchanged, or forbidden if the record is another's."""
        take_turn(cursor, self.target.name)
        cursor.execute(
            f"""SELECT staged.line, CASE
                    WHEN old.id IS NULL THEN 'created'
                    WHEN old.partner_id IS DISTINCT FROM %(partner)s::bigint AND %(partner)s::bigint IS NOT NULL
                        THEN 'forbidden'
                    WHEN ({self._list("old")}, old.attributes) IS DISTINCT FROM
                         ({self._list("merged")}, {self._merged_attributes})
                        THEN CASE WHEN old.partner_id IS DISTINCT FROM %(partner)s THEN 'forbidden' ELSE 'updated' END
                    ELSE 'unchanged' END
                FROM staged LEFT JOIN {self.table} old USING (key)
                LEFT JOIN LATERAL (SELECT * FROM {self._merged} WHERE old.id IS NOT NULL OFFSET 0) merged ON true""",
            self.parameters,
        )
        self.outcomes = cursor.fetchall()
        return Counter(outcome for _, outcome in self.outcomes)

    def apply(self, cursor: Any) -> None:
        """Call in the transaction of `compare`. From here to the commit, other writers of the catalog wait."""
        if lines := self._lines("updated"):
            cursor.execute(
                f"""UPDATE {self.table} old SET attributes = {self._merged_attributes},
                        ({self._list()}) = (SELECT {self._list()} FROM {self._merged})
                    FROM staged JOIN unnest(%s::bigint[]) line USING (line) WHERE staged.key = old.key""",
                [lines],
            )
        if lines := self._lines("created"):
            names = [name for name in self.target.fields if name != "attributes"]
            cursor.execute(
                f"""INSERT INTO {self.table} ({self._list(names=names)}, attributes)
                    SELECT {self._list("fresh", names)}, jsonb_strip_nulls(staged.attributes)
                    FROM (SELECT * FROM staged JOIN unnest(%(lines)s::bigint[]) line USING (line) ORDER BY line) staged,
                         jsonb_populate_record(NULL::{self.table}, %(new)s::jsonb || staged.data) fresh""",
                self.parameters | {"lines": lines},
            )
        if any(outcome in ("created", "updated") for _, outcome in self.outcomes):
            attributes.register(self.target.name, self.names)

    def _lines(self, wanted: str) -> str:
        """As an array literal, which costs far less to send than a list."""
        lines = ",".join(str(line) for line, outcome in self.outcomes if outcome == wanted)
        return lines and f"{{{lines}}}"

    def _list(self, table: str = "", names: Sequence[str] = ()) -> str:
        return ", ".join(f'{table}."{name}"'.lstrip(".") for name in names or self.written)

    @property
    def _merged(self) -> str:
        """The stored record with the row laid over it, but for what the operator has edited."""
        data = "staged.data"
        if self.target.archives:
            back = """CASE old.status WHEN 'archived' THEN '{"status": "live"}' ELSE '{}' END::jsonb"""
            data = f"({back} || {data})"
        return f"jsonb_populate_record(old, {data} - old.edited_fields::text[])"

    @property
    def _merged_attributes(self) -> str:
        edited = "ARRAY(SELECT substr(name, 12) FROM unnest(old.edited_fields) name WHERE name ^@ 'attributes.')"
        kept = "old.attributes"
        if self.replace:
            kept = f"({kept} - ARRAY(SELECT jsonb_object_keys({kept} - {edited})))"
        return f"jsonb_strip_nulls({kept} || (staged.attributes - {edited}))"
