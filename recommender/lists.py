"""The log of served lists."""

import os
import time
import uuid
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import orjson
from django.db import connection

from foundation.sql import array, prepared
from recommender import events
from recommender.models import ServedList

MAX_PAGES = 50
INSERT = """
INSERT INTO recommender_servedlist
    (id, visitor, partner_id, scenario_id, variant, model_version, items, previous, milliseconds)
VALUES (${}, ${}, ${}, ${}, ${}, ${}, ${}, ${}, ${})
"""
WITH_EVENTS = f"WITH stored AS ({events.INSERT}) {INSERT.format(*range(2, 11))}"
ALONE = INSERT.format(*range(1, 10))
# Unlike a click, a list is not worth a wait for the disk.
ALONE_UNSYNCED = f"{ALONE} RETURNING set_config('synchronous_commit', 'off', true)"


class Entry(NamedTuple):
    """A `ServedList`, without the cost of making a model instance."""

    id: uuid.UUID
    visitor: uuid.UUID | None
    partner: int | None
    scenario: int
    variant: str
    model_version: int | None
    items: list[int]
    previous: uuid.UUID | None
    milliseconds: float


def log(entry: Entry, new: Sequence[events.NewEvent]) -> None:
    """Store a list and the events that came with its request, in one commit."""
    values = [array(value) if isinstance(value, list) else value for value in entry]
    if new:
        prepared(WITH_EVENTS, orjson.dumps(new), *values)
    else:
        prepared(ALONE if connection.in_atomic_block else ALONE_UNSYNCED, *values)


def new_id() -> uuid.UUID:
    """Milliseconds, then randomness: ids sort by age and cannot be guessed."""
    return uuid.UUID(bytes=(time.time_ns() // 1_000_000).to_bytes(6) + os.urandom(10), version=4)


def first_id_at(moment: datetime) -> uuid.UUID:
    return uuid.UUID(int=int(moment.timestamp() * 1000) << 80)


def shown_up_to(list_id: uuid.UUID, catalog: str, partner_id: int | None) -> set[int]:
    """The items of a list and of the pages before it. Raises `LookupError` with the cause."""
    shown: set[int] = set()
    own = ServedList.objects.filter(partner=partner_id, scenario__catalog=catalog).values_list("items", "previous")
    for _ in range(MAX_PAGES):
        if not (page := own.filter(id=list_id).first()):
            raise LookupError("No list has this id. Lists are kept for a week.")
        shown.update(page[0])
        if not page[1]:
            return shown
        list_id = page[1]
    raise LookupError(f"A list has at most {MAX_PAGES} pages.")
