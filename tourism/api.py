"""The ontology, and a partner's visitors' interests and suggestions."""

from datetime import datetime, time
from typing import Annotated, Literal
from uuid import UUID

import pydantic
from django.conf import settings
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from foundation.api.bodies import Body, Name, parse
from foundation.api.endpoints import Endpoint
from foundation.api.errors import Declined, Error
from foundation.models import Scope
from recommender.visitor_api import VISITOR
from recommender.visitors import visitor_id
from tourism import suggestions, travellers
from tourism.models import OptIn, Place, Suggestion, Traveller
from tourism.ontology import store
from tourism.ontology.graph import FACTORS
from tourism.receso.options import Share, TransportName


def without_zone(value: time) -> time:
    if value.tzinfo:
        raise ValueError("Give a local time, without an offset")
    return value


LocalTime = Annotated[time, pydantic.AfterValidator(without_zone), pydantic.WithJsonSchema({"type": "string"})]


class OntologyClass(pydantic.BaseModel):
    name: str = Field(description="For `interests` and the `place_class` filter.", examples=["Museum"])
    label: str
    parents: list[str]
    kind: str | None = Field(examples=["culture"])
    setting: Literal["indoor", "outdoor"] | None
    interest: str | None = Field(description="Its button's words, if the guide offers it as an interest.")
    relevance: dict[str, float] = Field(description="From 0 to 2 by context factor, its own or inherited.")


class OntologyClasses(pydantic.BaseModel):
    classes: list[OntologyClass] = Field(description="Each comes after its parents.")


class Ontology(Endpoint):
    scope = Scope.READ

    @extend_schema(summary="Read the ontology", operation_id="read_ontology", responses=OntologyClasses)
    def get(self, request: Request) -> Response:
        ontology = store.current()
        classes = [
            {"name": node.name, "label": node.label, "parents": node.parents}
            | {name: getattr(node, name) or None for name in ("kind", "setting", "interest")}
            | {"relevance": dict(zip(FACTORS, row, strict=True))}
            for node, row in zip(ontology.nodes.values(), ontology.relevance.round(4).tolist(), strict=True)
        ]
        return Response({"classes": classes})


class StatedInterests(Body):
    interests: dict[Name, Share] = Field(
        {}, max_length=200, description="By class name. 0.5 is indifferent.", examples=[{"Museum": 1, "Store": 0.2}]
    )
    transport: TransportName | None = Field(None, description="Sets how far from a given position places may be.")
    surprise: Share = 0.5

    @pydantic.field_validator("interests")
    @classmethod
    def known_classes(cls, interests: dict[str, float]) -> dict[str, float]:
        if unknown := sorted(interests.keys() - store.current().nodes.keys()):
            raise ValueError(f"{unknown[0]} is not a class. GET ontology/ lists them")
        return interests


class Interests(Endpoint):
    scope = Scope.VISITORS

    @extend_schema(
        summary="Read interests", operation_id="read_interests", parameters=[VISITOR], responses=StatedInterests
    )
    def get(self, request: Request, visitor: str) -> Response:
        told = travellers.of(visitor_id(visitor, self.partner))
        return Response({"interests": told.interests, "transport": told.transport or None, "surprise": told.surprise})

    @extend_schema(
        summary="State interests",
        operation_id="state_interests",
        parameters=[VISITOR],
        request=StatedInterests,
        responses=StatedInterests,
    )
    def put(self, request: Request, visitor: str) -> Response:
        """Replaces what the visitor stated before. It counts from the next recommendation of places on."""
        stated = parse(request, StatedInterests)
        fields = stated.model_dump() | {"transport": stated.transport or ""}
        Traveller.objects.update_or_create(visitor=visitor_id(visitor, self.partner), defaults=fields)
        return Response(stated)


class SuggestionRules(Body):
    quiet_from: LocalTime = Field(OptIn.QUIET_FROM, description="Where the visitor is.", examples=["21:30"])
    quiet_until: LocalTime = Field(OptIn.QUIET_UNTIL, examples=["09:00"])
    daily_cap: int = Field(OptIn.DAILY_CAP, ge=1, le=10)


class MadeSuggestion(pydantic.BaseModel):
    place: str = Field(description="The place's id.")
    trigger: Literal["nearby", "mealtime", "weather"]
    title: str
    reason: str
    url: str
    list: UUID = Field(description="Send it with the event, if the visitor opens the place.")
    time: datetime

    @classmethod
    def of(cls, made: Suggestion) -> "MadeSuggestion":
        url = settings.SITE_URL + made.place.get_absolute_url()
        return cls.model_validate(vars(made) | {"place": made.place.key, "url": url, "list": made.served_list})


class SuggestionState(pydantic.BaseModel):
    rules: SuggestionRules | None = Field(description="Null unless the visitor has opted in.")
    suggestions: list[MadeSuggestion] = Field(description="Those of the last 30 days, newest first.")


class Suggestions(Endpoint):
    scope = Scope.RECOMMEND

    @extend_schema(
        summary="List suggestions", operation_id="list_suggestions", parameters=[VISITOR], responses=SuggestionState
    )
    def get(self, request: Request, visitor: str) -> Response:
        who = visitor_id(visitor, self.partner)
        rules = OptIn.objects.filter(visitor=who).values(*SuggestionRules.model_fields).first()
        made = Suggestion.objects.filter(visitor=who, place__in=Place.objects.live()).select_related("place")
        return Response({"rules": rules, "suggestions": [MadeSuggestion.of(each) for each in made.order_by("-time")]})

    @extend_schema(
        summary="Opt in to suggestions",
        operation_id="start_suggestions",
        parameters=[VISITOR],
        request=SuggestionRules,
        responses=SuggestionRules,
    )
    def put(self, request: Request, visitor: str) -> Response:
        """Call it once the visitor has agreed. Until then, their positions are refused."""
        rules = parse(request, SuggestionRules)
        OptIn.objects.update_or_create(visitor=visitor_id(visitor, self.partner), defaults=rules.model_dump())
        return Response(rules)

    @extend_schema(
        summary="Stop suggestions", operation_id="stop_suggestions", parameters=[VISITOR], responses={204: None}
    )
    def delete(self, request: Request, visitor: str) -> Response:
        """Their position is forgotten too."""
        OptIn.objects.filter(visitor=visitor_id(visitor, self.partner)).delete()
        return Response(status=204)


class Whereabouts(Body):
    latitude: float = Field(ge=-90, le=90, examples=[48.86])
    longitude: float = Field(ge=-180, le=180, examples=[2.35])


class DueSuggestion(pydantic.BaseModel):
    suggestion: MadeSuggestion | None


class Position(Endpoint):
    scope = Scope.RECOMMEND

    @extend_schema(
        summary="Report a position",
        operation_id="report_position",
        parameters=[VISITOR],
        request=Whereabouts,
        responses={200: DueSuggestion, 422: Error},
    )
    def post(self, request: Request, visitor: str) -> Response:
        """Returns the suggestion that is due, if any, for your app to show. Report every few minutes."""
        at, who = parse(request, Whereabouts), visitor_id(visitor, self.partner)
        if not suggestions.locate(who, at.latitude, at.longitude):
            raise Declined("This visitor has not opted in to suggestions, so the position was not kept.")
        made = suggestions.suggest(who, present=True, partner=self.partner)
        return Response({"suggestion": made and MadeSuggestion.of(made)})
