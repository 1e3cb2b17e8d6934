"""A partner's visitors: recording what they do, and handing over or erasing what is stored."""

from collections import defaultdict
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

import pydantic
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from foundation.api import batches
from foundation.api.bodies import Name
from foundation.api.endpoints import Endpoint
from foundation.api.errors import causes_by_field, describe
from foundation.models import Scope
from recommender import catalogs, events, visitors
from recommender.api import CatalogName, FreshEvent, Situation, seconds

OUTCOMES = ("recorded", "duplicate", "refused")
NO_CONTEXT = Situation.model_validate({})
VISITOR = OpenApiParameter(
    "visitor", {"type": "string", "minLength": 1, "maxLength": 200}, "path", description="Your name for the visitor."
)


class SentEvent(FreshEvent):
    model_config = pydantic.ConfigDict(
        json_schema_extra={"examples": [{"id": "e-1", "catalog": "listings", "visitor": "v-81", "item": "A-17"}]}
    )
    catalog: CatalogName
    visitor: Name = pydantic.Field(description="Your own name for a visitor, whose history is private to you.")
    context: Situation | None = pydantic.Field(None, description="As for a recommendation. No position is stored.")

    def new(self, item: int, partner: int) -> events.NewEvent:
        situation = self.context or NO_CONTEXT
        return events.NewEvent(
            self.catalog,
            visitors.visitor_id(self.visitor, partner),
            item,
            self.type,
            seconds(self.time or situation.time),
            situation.context().labels(),
            self.list,
            self.fingerprint(partner),
            partner,
        )


class EventResult(batches.RowResult):
    outcome: Literal["recorded", "duplicate", "refused"]
    attributed: bool = pydantic.Field(False, description="Its `list` is one of yours, and held the item.")


class EventResults(pydantic.BaseModel):
    counts: dict[str, int] = pydantic.Field(description="By outcome.", examples=[dict.fromkeys(OUTCOMES, 0)])
    results: list[EventResult]


def record_batch(rows: list[dict[str, Any]], partner: int) -> list[dict[str, Any]]:
    results: dict[int, dict[str, Any]] = {}
    sent: dict[int, SentEvent] = {}
    for position, row in enumerate(rows):
        try:
            sent[position] = SentEvent.model_validate(row)
        except pydantic.ValidationError as error:
            results[position] = refusal(row.get("id"), causes_by_field(error))

    items = look_up("key", "pk", [(event.catalog, event.item) for event in sent.values()])
    new = {}
    for position, event in sent.items():
        if item := items.get((event.catalog, event.item)):
            new[position] = event.new(item, partner)
        else:
            results[position] = refusal(event.id, {"item": [f"The {event.catalog} have no such id."]})

    stored = events.store(list(new.values()))
    fresh = {fingerprint for fingerprint, _, _ in stored}
    attributed = {(served_list, item) for _, served_list, item in stored if served_list}
    for position, each in new.items():
        results[position] = {"id": sent[position].id, "outcome": "duplicate"}
        if each.fingerprint in fresh:
            results[position].update(outcome="recorded", attributed=(each.served_list, each.item) in attributed)
            if each.fingerprint:
                fresh.remove(each.fingerprint)
    return [results[position] for position in range(len(rows))]


def refusal(id: Any, causes: dict[str, list[str]]) -> dict[str, Any]:
    return {"id": str(id) if isinstance(id, str | int) else None, "outcome": "refused", "error": describe(400, causes)}


def look_up(known: str, wanted: str, items: list[tuple[str, Any]]) -> dict[tuple[str, Any], Any]:
    """One column of some records by their catalog and another column, in a query for each catalog."""
    values = defaultdict(set)
    for catalog, value in items:
        values[catalog].add(value)
    return {
        (name, value): found
        for name in values
        for value, found in catalogs.registered[name]
        .records()
        .filter(**{f"{known}__in": values[name]})
        .values_list(known, wanted)
    }


class Events(Endpoint):
    scope = Scope.EVENTS

    @extend_schema(
        summary="Record events",
        operation_id="record_events",
        request=batches.batch_of(SentEvent),
        responses=EventResults,
    )
    def post(self, request: Request) -> Response:
        """An event counts from the next recommendation on. Give each an `id`, and a batch is safe to send again."""
        return batches.answer(record_batch(batches.rows_of(request), self.partner), OUTCOMES)


class StoredEvent(pydantic.BaseModel):
    catalog: str
    item: str | None = pydantic.Field(description="Null once the record is deleted.")
    type: str
    time: datetime
    context: dict[str, str]
    list: UUID | None


class VisitorExport(pydantic.BaseModel):
    visitor: str
    events: list[StoredEvent] = pydantic.Field(description="Oldest first.")
    other: dict[str, list[dict[str, Any]]] = pydantic.Field(
        description="Such as interests and served lists, as stored, by table."
    )


class Visitor(Endpoint):
    scope = Scope.VISITORS

    @extend_schema(
        summary="Export a visitor", operation_id="export_visitor", parameters=[VISITOR], responses=VisitorExport
    )
    def get(self, request: Request, visitor: str) -> Response:
        """Everything stored under this name. For a name that was never used, that is nothing."""
        tables = visitors.export(visitors.visitor_id(visitor, self.partner))
        rows = sorted(tables.pop("event"), key=lambda row: (row["time"], row["id"]))
        keys = look_up("pk", "key", [(row["catalog"], row["item"]) for row in rows])
        shown = [
            {name: row[name] for name in ("catalog", "type", "time")}
            | {
                "item": keys.get((row["catalog"], row["item"])),
                "context": row["context"] or {},
                "list": row["served_list"],
            }
            for row in rows
        ]
        return Response(
            {"visitor": visitor, "events": shown, "other": {name: rows for name, rows in tables.items() if rows}}
        )

    @extend_schema(summary="Erase a visitor", operation_id="erase_visitor", parameters=[VISITOR], responses={204: None})
    def delete(self, request: Request, visitor: str) -> Response:
        """Erases everything stored under this name, at once."""
        visitors.erase(visitors.visitor_id(visitor, self.partner))
        return Response(status=204)
