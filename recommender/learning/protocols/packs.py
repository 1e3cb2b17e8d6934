"""Read a pack folder with pandas alone, for machines that have no database. It takes clean files only."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from recommender.learning.arrays import Array
from recommender.learning.items import Items
from recommender.learning.log import Log
from recommender.learning.protocols.arguments import pack_files
from recommender.learning.protocols.studies import CannotEvaluate
from recommender.learning.queries import CONTEXT_LABELS, STRENGTHS
from recommender.learning.schema import Item, Schema

TEXTS = ("title", "name", "description")


def read_pack(folder: Path, time_zone: str) -> tuple[Items, Log, int]:
    """The items, all events, and how many of those are for training."""
    items_file, *event_files = pack_files(folder)
    try:
        described = _items(_read(items_file, "id"))
        train, test = (_events(_read(file, "visitor", "item", "time")) for file in event_files)
    except (ValueError, OSError, EOFError) as cause:
        raise CannotEvaluate(
            f"{folder}: {str(cause).splitlines()[0]} `hereabouts evaluate` reads untidy files."
        ) from None
    items = Items(Schema.fit(described), time_zone)
    items.write_all(described)
    events = pd.concat([train, test])
    rows, strengths = events["item"].map(items.row_of_key), events["type"].map(STRENGTHS)
    for column, found in ("item", rows), ("type", strengths):
        if found.isna().any():
            raise CannotEvaluate(f"An event has the unknown {column} {events[column][found.isna()].iloc[0]!r}.")
    situations, labels = pd.MultiIndex.from_frame(events.reindex(columns=CONTEXT_LABELS).fillna("")).factorize()
    contexts = [
        {name: str(value) for name, value in zip(CONTEXT_LABELS, each, strict=True) if value} for each in labels
    ]
    visitors, times = pd.factorize(events["visitor"])[0], events["time"].to_numpy()
    return (
        items,
        Log(visitors, rows.to_numpy(np.int64), times, strengths.to_numpy(np.float32), situations, contexts),
        len(train),
    )


def _read(file: Path, *required: str) -> pd.DataFrame:
    table = pd.read_csv(file, dtype=dict.fromkeys(required, str))
    for name in required:
        if name not in table:
            raise ValueError(
                f"{file.name} has no column {name!r}. Read with commas, its first is {table.columns[0]!r}."
            )
        table[name] = table[name].str.strip()
        if table[name].isna().any() or table.empty:
            raise ValueError(f"{file.name} must have a value for {name} in every row, and at least one row.")
    return table


def _seconds(times: pd.Series) -> Array:
    return (pd.to_datetime(times, utc=True, format="ISO8601") - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()


def _items(table: pd.DataFrame) -> list[Item]:
    if "listed_at" in table:
        table["listed_at"] = _seconds(table["listed_at"])
    items = []
    for number, record in enumerate(table.to_dict("records"), 1):
        facts: dict[str, Any] = {str(name): value for name, value in record.items() if not pd.isna(value)}
        text = " ".join(str(facts.pop(name, "")) for name in TEXTS)
        fields = {name: float(facts.pop(name)) for name in ("latitude", "longitude", "listed_at") if name in facts}
        items.append(Item(number, facts.pop("id"), facts, text, **fields))  # type: ignore[arg-type]
    return items


def _events(table: pd.DataFrame) -> pd.DataFrame:
    table["time"] = _seconds(table["time"])
    table["type"] = table["type"].fillna("view") if "type" in table else "view"
    return table.sort_values("time", kind="stable")
