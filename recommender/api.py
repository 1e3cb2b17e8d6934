"""POST recommendations/."""

import uuid
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import orjson
import pydantic
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from pydantic import ConfigDict, Field
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from foundation.api.access import require
from foundation.api.bodies import Body, Label, Name, parse
from foundation.api.endpoints import Endpoint
from foundation.models import Scope
from recommender import catalogs
from recommender.learning.queries import HISTORY_LIMIT, Context
from recommender.referrers import host_or_label
from recommender.serving import Ask, Result, Seen, recommend
from recommender.visitors import NAMESPACE, visitor_id

MAX_LIMIT, MAX_EVENTS = 100, 100
LATEST = datetime(2200, 1, 1, tzinfo=UTC).timestamp()  # later ones overflow in calendars
Moment = Annotated[datetime, Field(description="ISO 8601. Without an offset, UTC.")]


def registered(name: str) -> str:
    if name not in catalogs.registered:
        raise ValueError(f"Choose one of: {', '.join(catalogs.registered)}")
    return name


CatalogName = Annotated[
    str,
    pydantic.AfterValidator(registered),
    Field(json_schema_extra=lambda schema: schema.update(enum=list(catalogs.registered))),
]


def seconds(moment: datetime | None) -> float | None:
    if moment is None:
        return None
    return min(max((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp(), 1), LATEST)


class PastEvent(Body):
    item: Name
    time: Moment | None = None
    type: Literal["view", "save", "enquiry", "visit", "dismiss"] = "view"


class FreshEvent(PastEvent):
    list: uuid.UUID | None = Field(None, description="The id of the list that led to this event.")
    id: Name | None = Field(None, description="Your id for the event. One that you have sent before is left out.")

    def fingerprint(self, partner: int) -> uuid.UUID | None:
        return uuid.uuid5(NAMESPACE, f"event {partner}:{self.id}") if self.id else None


class Situation(Body):
    time: Moment | None = None
    latitude: float | None = Field(None, description="Out of range, it counts as unknown.")
    longitude: float | None = None
    weather: Label | None = Field(None, description="cloudless, rainy or snowy. Anything else counts as unknown.")
    device: Label | None = None
    browser: Label | None = None
    referrer: Label | None = Field(None, description="A label, or an address, of which only the host is kept.")
    country: Label | None = None
    region: Label | None = None

    def context(self) -> Context:
        context = Context(**{name: value for name, value in self if name != "time"})
        context.time = seconds(self.time) or context.time
        if self.latitude is None or self.longitude is None or abs(self.latitude) > 90 or abs(self.longitude) > 180:
            context.latitude = context.longitude = None
        context.referrer = host_or_label(self.referrer or "") or None
        if self.weather not in ("cloudless", "rainy", "snowy"):
            context.weather = None
        return context


class RecommendationRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"catalog": "listings", "visitor": "v-81", "limit": 5}]})
    catalog: CatalogName
    scenario: Name | None = Field(None, description="By default for-you, or similar when `item` is given.")
    visitor: Name | None = Field(None, description="Your own name for a visitor, whose history is private to you.")
    history: list[PastEvent] | None = Field(None, max_length=HISTORY_LIMIT, description="Oldest first. Not stored.")
    item: Name | None = Field(None, description="In place of a history: find items similar to this one.")
    events: list[FreshEvent] = Field(
        default_factory=list, max_length=MAX_EVENTS, description="Recorded for the visitor first."
    )
    context: Situation | None = None
    filters: dict[str, Any] = Field(default_factory=dict, description="The catalog's search parameters.")
    exclude_seen: bool = True
    limit: int = Field(20, ge=1, le=MAX_LIMIT)
    after: uuid.UUID | None = Field(None, description="A list's id, to get its next page with no repeats.")

    def ask(self, partner: int) -> Ask:
        if self.events and not self.visitor:
            raise ValidationError({"visitor": ["Events need a visitor to be recorded for."]})
        if self.history is not None and (self.visitor or self.item):
            raise ValidationError({"history": ["Give a history, or else a visitor or an item."]})
        history = None if self.history is None else [Seen(e.item, seconds(e.time), e.type) for e in self.history]
        return Ask(
            self.catalog,
            self.scenario or ("similar" if self.item else catalogs.DEFAULT_SCENARIO),
            visitor_id(self.visitor, partner) if self.visitor else None,
            [Seen(self.item)] if self.item else history,
            [Seen(e.item, seconds(e.time), e.type, e.list, e.fingerprint(partner)) for e in self.events],
            self.context.context() if self.context else Context(),
            self.filters,
            exclude_seen=self.exclude_seen,
            limit=self.limit,
            partner=partner,
            after=self.after,
        )


class Recommendation(pydantic.BaseModel):
    """Besides these fields, each result has its catalog's card: title or name, price or position, and so on."""

    model_config = ConfigDict(extra="allow")
    id: str
    score: float = Field(description="Comparable within one list only.")
    reason: str
    promoted: bool = Field(description="Pinned by the operator. Label it so.")
    url: str
    photo: str | None


class RecommendationList(pydantic.BaseModel):
    id: uuid.UUID
    model: str
    fallback: bool = Field(description="True when no trained model made the list.")
    ignored: list[str] = Field(description="Ids in the request that name no item.")
    results: list[Recommendation]


class Recommendations(Endpoint):
    scope = Scope.RECOMMEND

    @extend_schema(
        summary="Recommend", operation_id="recommend", request=RecommendationRequest, responses=RecommendationList
    )
    def post(self, request: Request) -> HttpResponse:
        """A list for a visitor, a history or one item. Its `id` attributes events and gets its next page."""
        body = parse(request, RecommendationRequest)
        if body.events:
            require(request, Scope.EVENTS)
        answer = recommend(body.ask(self.partner))
        results = list(map(with_card, answer.results))
        reply = {"id": answer.id, "model": answer.model, "fallback": answer.fallback, "ignored": answer.ignored}
        return HttpResponse(orjson.dumps(reply | {"results": results}), content_type="application/json")


def with_card(result: Result) -> orjson.Fragment:
    """One JSON object out of two."""
    own = orjson.dumps({"id": result.key, "score": result.score, "reason": result.reason, "promoted": result.promoted})
    return orjson.Fragment(b"%b,%b" % (own[:-1], result.card_json[1:]))
