"""A catalog in memory, as arrays with a row an item. Rows are added and rewritten, never moved."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import islice

import numpy as np

from foundation.geography import to_points
from recommender.learning.arrays import NO_ROWS, Array, State, grown
from recommender.learning.clock import Clock
from recommender.learning.schema import Item, Schema, code, positions

CHUNK = 20_000


@dataclass
class Notes:
    """One of the catalog's notes for every row: `values[codes[row]]`. Work done per distinct value is cheap."""

    codes: Array
    values: list[str] = field(default_factory=lambda: [""])

    def write(self, rows: Array, texts: list[str]) -> None:
        numbers = {value: number for number, value in enumerate(self.values)}
        self.codes[rows] = [numbers.setdefault(text, len(numbers)) for text in texts]
        self.values = list(numbers)


class Items:
    ids: Array
    live: Array
    listed_at: Array  # NaN if unknown
    added_at: Array
    expires_at: Array  # infinite if never
    points: Array  # see `geography.to_points`; NaN if unknown
    markets: Array
    twins: Array
    codes: Array
    ranks: Array
    tokens: Array
    norms: Array

    def __init__(self, schema: Schema, time_zone: str = "UTC") -> None:
        self.schema, self.clock = schema, Clock(time_zone)
        self.keys: list[str] = []
        self.row_of_key: dict[str, int] = {}
        self.row_of_id: dict[int, int] = {}
        self.notes: dict[str, Notes] = {}
        self.changed = NO_ROWS  # rows written since the indexes were built
        self._columns = list(empty := self._encode([]))
        vars(self).update(empty)

    @classmethod
    def of(cls, items: Iterable[Item], sample: Sequence[Item] | None = None) -> "Items":
        """Read a whole catalog. Given a sample to fit the schema on, it streams."""
        if sample is None:
            items = sample = list(items)
        table = cls(Schema.fit(sample), Clock.zone_at(positions(sample)))
        table.write_all(items)
        table.changed = NO_ROWS
        return table

    def __len__(self) -> int:
        return len(self.keys)

    def _encode(self, items: Sequence[Item]) -> State:
        columns = self.schema.encode(items) | {
            "ids": np.array([item.id for item in items], np.int64),
            "live": np.array([item.live for item in items], bool),
            "listed_at": np.array([item.listed_at for item in items], float),
            "added_at": np.array([item.added_at for item in items], float),
            "expires_at": np.array([item.expires_at or np.inf for item in items], float),
            "points": to_points(*positions(items).T),
            "markets": np.array([[code(name) for name in item.market] for item in items], np.int32).reshape(-1, 2),
            "twins": np.array([_twin_code(item) for item in items], np.int64),
        }
        width = max(int(columns["tokens"].any(0).sum()), self.tokens.shape[1] if self.keys else 1)
        return columns | {"tokens": columns["tokens"][:, :width]}

    def write_all(self, items: Iterable[Item]) -> Array:
        """Add or replace items, and return their rows."""
        stream = iter(items)
        return np.concatenate([NO_ROWS, *map(self._write, iter(lambda: list(islice(stream, CHUNK)), []))])

    def _write(self, items: Sequence[Item]) -> Array:
        columns = self._encode(items)
        rows = np.array([self.row_of_id.setdefault(item.id, len(self.row_of_id)) for item in items], np.int64)
        self.keys += [""] * (len(self.row_of_id) - len(self.keys))
        for row, item in zip(rows.tolist(), items, strict=True):
            if self.row_of_key.get(self.keys[row]) == row:
                del self.row_of_key[self.keys[row]]
            self.keys[row], self.row_of_key[item.key] = item.key, row
        if wider := columns["tokens"].shape[1] - self.tokens.shape[1]:
            self.tokens = np.pad(self.tokens, [(0, 0), (0, wider)])
        for name, values in columns.items():
            setattr(self, name, grown(getattr(self, name), len(self)))
            getattr(self, name)[rows] = values
        for name in {name for item in items for name in item.notes} | set(self.notes):
            notes = self.notes.setdefault(name, Notes(np.zeros(0, np.int32)))
            notes.codes = grown(notes.codes, len(self))
            notes.write(rows, [item.notes.get(name, "") for item in items])
        self.changed = np.union1d(self.changed, rows)
        return rows

    def remove(self, ids: Iterable[int]) -> None:
        for row in self.rows_of(ids):
            self.live[row] = False
            if self.row_of_key.get(self.keys[row]) == row:
                del self.row_of_key[self.keys[row]]

    def rows_of(self, ids: Iterable[int]) -> Array:
        return np.array([self.row_of_id[id] for id in ids if id in self.row_of_id], np.int64)

    def locate(self, ids: Array) -> Array:
        """The row of each of many ids, or -1."""
        if not len(self):
            return np.full(len(ids), -1)
        order = np.argsort(self.ids, kind="stable")
        rows = order.take(self.ids[order].searchsorted(ids), mode="clip")
        return np.where(self.ids[rows] == ids, rows, -1)

    def state(self) -> State:
        described = {
            "keys": self.keys,
            "labels": self.schema.labels,
            "numbers": self.schema.numbers,
            "time_zone": self.clock.zone,
            "notes": {name: notes.values for name, notes in self.notes.items()},
        }
        return {
            "described": np.frombuffer(json.dumps(described).encode(), np.uint8),
            "vocabulary": self.schema.vocabulary,
            "weights": self.schema.weights,
            **{name: getattr(self, name) for name in self._columns},
            **{f"notes.{name}": notes.codes for name, notes in self.notes.items()},
        }

    @classmethod
    def restore(cls, state: State) -> "Items":
        described = json.loads(state["described"].tobytes())
        schema = Schema(described["labels"], described["numbers"], state["vocabulary"], state["weights"])
        table = cls(schema, described["time_zone"])
        vars(table).update({name: state[name] for name in table._columns})
        table.keys = described["keys"]
        rows = list(range(len(table)))
        table.row_of_key = dict(zip(table.keys, rows, strict=True))
        table.row_of_id = dict(zip(table.ids.tolist(), rows, strict=True))
        table.notes = {name: Notes(state[f"notes.{name}"], values) for name, values in described["notes"].items()}
        return table


def _twin_code(item: Item) -> int:
    """63 bits, since a collision would hide an item. An item with no twin key is its own only twin."""
    return int.from_bytes(blake2b(item.twin.encode(), digest_size=8).digest()) >> 1 if item.twin else -item.id
