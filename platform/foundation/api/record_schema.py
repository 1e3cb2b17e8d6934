"""A catalog's part of the OpenAPI schema, derived from its columns and filters so that it cannot drift from them."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

import django_filters
from django.contrib.postgres.fields import ArrayField
from django.db import models
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, ConfigDict, Field, create_model

from foundation import search
from foundation.api import paging
from foundation.api.batches import RowResult, batch_of
from foundation.api.resources import Resource
from foundation.imports.columns import Column, Number

OUTCOMES = ("created", "updated", "unchanged", "refused")
TYPES: dict[Any, Any] = {
    models.DateTimeField: datetime,
    models.DateField: date,
    models.BooleanField: bool,
    models.IntegerField: int,
    models.FloatField | models.DecimalField: float,
    ArrayField: list[str],
    models.JSONField: dict[str, dict[str, str]],
    models.Field: str,
}
Plain = str | float | bool
ATTRIBUTES: Any = Field(default_factory=dict, description="Further values by name. Others see only the published ones.")
LOCKED = "Fields that the operator has edited. Your writes leave them as they are."
ID = OpenApiParameter(
    "id", {"type": "string", "minLength": 1, "maxLength": 200}, "path", description="Percent-encoded."
)
MINE = OpenApiParameter("mine", bool, description="Only your own records, whatever their status.")


class Extras(BaseModel):
    attributes: dict[str, Any]
    url: str | None = Field(description="Its page on the site.")
    mine: bool
    locked: list[str] = Field(description=LOCKED)
    distance_km: float | None = Field(description="From `near`, in a straight line.")


class RecordResult(RowResult):
    outcome: Literal["created", "updated", "unchanged", "refused"]
    locked: list[str] = Field([], description=LOCKED)


class RecordResults(BaseModel):
    counts: dict[str, int] = Field(description="By outcome.", examples=[dict.fromkeys(OUTCOMES, 0)])
    results: list[RecordResult]


def operations(resource: Resource) -> tuple[dict[str, Any], dict[str, Any]]:
    """What `extend_schema` says of each method: of the list's address, and of a record's."""
    name, noun = resource.target.name, resource.noun
    title, required = noun.title(), {column.name for column in resource.target.columns if column.required}
    record = create_model(title, __base__=(Extras, create_model("Columns", **_read_fields(resource))))
    page = create_model(f"{title}Page", next=(str | None, ...), results=(list[record], ...))  # type: ignore[valid-type]
    row, whole = _written(resource, f"{title}Row", required), _written(resource, f"Whole{title}", required - {"id"})
    parameters = [*_filters(resource), MINE, *paging.PARAMETERS]

    def operation(summary: str, subject: str, **details: Any) -> Any:
        return extend_schema(summary=summary, operation_id=f"{summary.split()[0].lower()}_{subject}", **details)

    def on_one(verb: str, **details: Any) -> Any:
        return operation(f"{verb} a {noun}", noun, parameters=[ID], **details)

    return {
        "get": operation(f"Search {name}", name, parameters=parameters, responses=page),
        "post": operation(f"Upsert {name} in a batch", name, request=batch_of(row), responses=RecordResults),
    }, {
        "get": on_one("Read", responses=record),
        "put": on_one("Add or replace", request=whole, responses={200: record, 201: record}),
        "patch": on_one("Change", request=_written(resource, f"{title}Changes", set()), responses=record),
        "delete": on_one(resource.removal, responses={204: None}),
    }


def _typed(resource: Resource, column: Column) -> tuple[Any, str]:
    field = resource.target.fields[column.stored_as]
    kind = next(kind for stored, kind in TYPES.items() if isinstance(field, stored))
    if field.choices:
        kind = Literal[tuple(value for value, _ in field.choices)]
    label = str(field.verbose_name)
    return kind, f"{label[0].upper()}{label[1:]}. {field.help_text}".strip()


def _read_fields(resource: Resource) -> dict[str, Any]:
    typed = {column.name: _typed(resource, column) for column in resource.target.columns}
    return {name: (kind | None, Field(description=description)) for name, (kind, description) in typed.items()}


def _written(resource: Resource, title: str, required: set[str]) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for column in resource.target.columns:
        kind, description = _typed(resource, column)
        if isinstance(column, Number):
            kind = Annotated[kind, Field(ge=column.low, le=column.high)]
        elif kind is str:
            kind = Annotated[kind, Field(max_length=column.limit)]
        if column.name in required:
            fields[column.name] = kind, Field(description=description)
        else:
            # With a factory the schema states no default, which is right: null is not the same as leaving out.
            fields[column.name] = kind | None, Field(default_factory=lambda: None, description=description)
    fields["attributes"] = dict[str, Plain | list[Plain] | None], ATTRIBUTES
    example = {name: value for name, value in resource.example.items() if name != "id" or name in required}
    config = ConfigDict(extra="forbid", json_schema_extra={"examples": [example]})
    return create_model(title, __config__=config, **fields)


def _filters(resource: Resource) -> list[OpenApiParameter]:
    def schema(kind: django_filters.Filter) -> dict[str, Any]:
        if isinstance(kind, search.Texts):
            return {"type": "array", "items": {"type": "string"}, "maxItems": search.MOST_VALUES}
        if isinstance(kind, django_filters.ChoiceFilter):
            return {"type": "string", "enum": [str(value) for value, _ in kind.extra["choices"]]}
        if isinstance(kind, django_filters.DateFilter):
            return {"type": "string", "format": "date"}
        return {"type": "number", "minimum": 0} if isinstance(kind, search.Amount) else {"type": "string"}

    return [
        OpenApiParameter(name, schema(kind), description=f"{kind.label}. {kind.extra.get('help_text', '')}".strip())
        for name, kind in resource.filterset.base_filters.items()
    ]
