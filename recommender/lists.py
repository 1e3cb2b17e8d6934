"""The log of served lists."""

import os
import time
import uuid
from datetime import datetime

from recommender.models import ServedList

MAX_PAGES = 50


def new_id() -> uuid.UUID:
    """Milliseconds, then randomness: ids sort by age and cannot be guessed."""
    return uuid.UUID(bytes=(time.time_ns() // 1_000_000).to_bytes(6) + os.urandom(10), version=4)


def first_id_at(moment: datetime) -> uuid.UUID:
    return uuid.UUID(int=int(moment.timestamp() * 1000) << 80)


def shown_up_to(list_id: uuid.UUID, catalog: str, partner_id: int | None) -> set[int]:
    """The items of a list and of the pages before it. Raises `LookupError` with the cause."""
    shown: set[int] = set()
    own = ServedList.objects.filter(partner_id=partner_id, scenario__catalog=catalog).values_list("items", "previous")
    for _ in range(MAX_PAGES):
        if not (page := own.filter(id=list_id).first()):
            raise LookupError("No list has this id. Lists are kept for a week.")
        shown.update(page[0])
        if not page[1]:
            return shown
        list_id = page[1]
    raise LookupError(f"A list has at most {MAX_PAGES} pages.")
