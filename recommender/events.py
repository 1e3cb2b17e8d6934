"""Record what visitors do, and read it back."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

import orjson

from foundation.sql import prepared
from recommender.learning.queries import HISTORY_LIMIT

# Times in the future are clamped, so that a wrong clock cannot put an event ahead of every later one.
# A partner's event is attributed only to a list of that partner's which held the item.
INSERT = """
INSERT INTO recommender_event (visitor, catalog, item, type, time, context, served_list, fingerprint)
SELECT visitor, catalog, item, type, least(to_timestamp(time), clock_timestamp()), context,
    CASE WHEN partner IS NULL OR served_list IS NULL THEN served_list ELSE (
        SELECT id FROM recommender_servedlist WHERE id = served_list AND partner_id = partner AND item = ANY(items)
    ) END,
    fingerprint
FROM json_to_recordset($1::json) AS new (
    visitor uuid, catalog text, item bigint, type text, time float8, context jsonb, served_list uuid, fingerprint uuid,
    partner bigint
)
ON CONFLICT (fingerprint) WHERE fingerprint IS NOT NULL DO NOTHING
"""
HISTORY = f"""
SELECT item, date_part('epoch', time), type FROM recommender_event WHERE visitor = $1 AND catalog = $2
ORDER BY time DESC, id DESC LIMIT {HISTORY_LIMIT}
"""


@dataclass(slots=True)
class NewEvent:
    catalog: str
    visitor: uuid.UUID
    item: int
    type: str = "view"
    time: float | None = None  # seconds since 1970; now if None
    context: dict[str, str] | None = None
    served_list: uuid.UUID | None = None
    fingerprint: uuid.UUID | None = None
    partner: int | None = None


def store(events: Sequence[NewEvent]) -> list[tuple[uuid.UUID | None, uuid.UUID | None, int]]:
    """Store events durably, but for those whose fingerprint is known. Returns each one's fingerprint, list and item."""
    return prepared(INSERT + "RETURNING fingerprint, served_list, item", orjson.dumps(events))


def record(
    catalog: str,
    visitor: uuid.UUID,
    item: int,
    type: str = "view",
    context: dict[str, str] | None = None,
    served_list: uuid.UUID | None = None,
) -> None:
    store([NewEvent(catalog, visitor, item, type, context=context or None, served_list=served_list)])


def history(catalog: str, visitor: uuid.UUID) -> list[tuple[int, float, str]]:
    """A visitor's latest items, times and types, oldest first."""
    return prepared(HISTORY, visitor, catalog)[::-1]


def count_view(catalog: str, item: int) -> None:
    prepared(
        """INSERT INTO recommender_viewcount (catalog, day, item, count) VALUES ($1, current_date, $2, 1)
           ON CONFLICT (catalog, day, item) DO UPDATE SET count = recommender_viewcount.count + 1""",
        catalog,
        item,
    )
