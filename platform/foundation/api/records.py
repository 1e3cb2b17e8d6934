"""The endpoints that every catalog has."""

from typing import Any, ClassVar

import pydantic
from django.db.models import QuerySet
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema_view
from rest_framework.exceptions import NotFound, PermissionDenied, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from foundation.api import batches, paging, record_schema
from foundation.api.access import key_of
from foundation.api.bodies import parse
from foundation.api.endpoints import Endpoint
from foundation.api.errors import describe
from foundation.api.resources import Resource, Row
from foundation.imports.attributes import MAX_ATTRIBUTES
from foundation.imports.batches import Result
from foundation.models import Scope

STATUS_OF_FAILURE = {"refused": 400, "forbidden": 403}
NOT_FILTERS = ("cursor", "limit", "mine")


class Object(pydantic.RootModel[dict[str, Any]]):
    pass


class Records(Endpoint):
    scope, scope_to_change = Scope.READ, Scope.WRITE
    resource: ClassVar[Resource]

    def get(self, request: Request) -> Response:
        """Filters combine with "and". An unknown parameter is a 400."""
        mine = request.query_params.get("mine", "false").lower()
        if mine not in ("true", "false"):
            raise ValidationError({"mine": "Give true or false."})
        filters = {name: values for name, values in request.query_params.lists() if name not in NOT_FILTERS}
        records = self.resource.own(self.partner) if mine == "true" else self.resource.listed(self.partner)
        search = self.resource.filterset(filters, records)
        if not search.is_valid():
            raise ValidationError({name: list(causes) for name, causes in search.errors.items()})
        rows, following = paging.page(request, self.resource.rows(search.qs))
        return Response({"next": following, "results": [self.resource.shown(row, self.partner) for row in rows]})

    def post(self, request: Request) -> Response:
        """Each row adds a record or changes one of yours. What a row leaves out stays as it is; null clears it."""
        rows = batches.rows_of(request)
        names = {name for row in rows if isinstance(row.get("attributes"), dict) for name in row["attributes"]}
        if len(names) > MAX_ATTRIBUTES:
            raise ValidationError({"attributes": f"A batch may use at most {MAX_ATTRIBUTES} different names."})
        results = self.resource.store(rows, key_of(request).partner)
        locked = self.resource.locked([each.key for each in results if each.key and not each.errors], self.partner)
        return batches.answer([reported(each, locked) for each in results], record_schema.OUTCOMES)


class Record(Endpoint):
    scope, scope_to_change = Scope.READ, Scope.WRITE
    resource: ClassVar[Resource]

    def get(self, request: Request, id: str) -> Response:
        return Response(self.read(id))

    def put(self, request: Request, id: str) -> Response:
        """What the body leaves out is cleared."""
        return self.write(id, parse(request, Object).root, replace=True)

    def patch(self, request: Request, id: str) -> Response:
        """What the body leaves out stays as it is; null clears it."""
        changes, record = parse(request, Object).root, self.read_own(id)
        required = {column.name: record[column.name] for column in self.resource.target.columns if column.required}
        return self.write(id, required | changes, replace=False)

    def delete(self, request: Request, id: str) -> Response:
        self.read_own(id)
        self.resource.remove(self.own(id))
        return Response(status=204)

    def own(self, id: str) -> QuerySet:
        return self.resource.own(self.partner).filter(key=id)

    def read(self, id: str) -> Row:
        if row := self.resource.rows(self.resource.known_by_id(self.partner).filter(key=id)).first():
            return self.resource.shown(row, self.partner)
        raise NotFound(f"No {self.resource.noun} that you may see has this id.")

    def read_own(self, id: str) -> Row:
        if not (record := self.read(id))["mine"]:
            raise PermissionDenied(f"This {self.resource.noun} is not yours.")
        return record

    def write(self, id: str, row: Row, *, replace: bool) -> Response:
        if str(row.get("id", id)) != id:
            raise ValidationError({"id": "This differs from the id in the address. An id cannot be changed."})
        [result] = self.resource.store([row | {"id": id}], key_of(self.request).partner, replace=replace)
        if result.errors:
            raise (PermissionDenied if result.outcome == "forbidden" else ValidationError)(causes(result))
        return Response(self.read(result.key or id), 201 if result.outcome == "created" else 200)


def causes(result: Result) -> dict[str, str]:
    """The importer's phrases follow a column's name; here each is a sentence."""
    return {name: f"This {cause}." if cause[0].islower() else f"{cause}." for name, cause in result.errors.items()}


def reported(result: Result, locked: dict[str, list[str]]) -> Row:
    if result.errors:
        error = describe(STATUS_OF_FAILURE[result.outcome], causes(result))
        return {"id": result.key, "outcome": "refused", "error": error}
    return {"id": result.key, "outcome": result.outcome} | (
        {"locked": locked[result.key]} if result.key in locked else {}
    )


def routes(resource: Resource) -> list[URLPattern]:
    name, (many, one) = resource.target.name, record_schema.operations(resource)

    def view(parent: type[Endpoint], operations: dict[str, Any]) -> Any:
        bound: Any = type(parent.__name__, (parent,), {"resource": resource})
        return extend_schema_view(**operations)(bound).as_view()

    return [
        path(f"{name}/", view(Records, many), name=f"api-{name}"),
        path(f"{name}/<id:id>/", view(Record, one), name=f"api-{resource.noun}"),
    ]
