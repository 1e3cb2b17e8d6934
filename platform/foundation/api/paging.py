"""Cursor paging. A cursor holds the sort values of a page's last row, so writes in between shift nothing."""

from typing import Any

import orjson
from django.conf import settings
from django.core import signing
from django.db.models import F, OrderBy, Q, QuerySet
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

DEFAULT_LIMIT, MAX_LIMIT = 50, 500
PARAMETERS = [
    OpenApiParameter("cursor", str, description="From the `next` address of the page before."),
    OpenApiParameter("limit", {"type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "default": DEFAULT_LIMIT}),
]


def page(request: Request, rows: QuerySet[Any, dict[str, Any]]) -> tuple[list[dict[str, Any]], str | None]:
    """A page of a `values()` queryset, in its own order and then by primary key, and the next page's address."""
    limit, order = _limit(request), [_as_order_by(term) for term in (*rows.query.order_by, "pk")]
    names = [f"sort_{position}" for position in range(len(order))]
    rows = rows.annotate(**{name: term.expression for name, term in zip(names, order, strict=True)}).order_by(*order)
    signer = signing.Signer(salt=f"cursor:{request.path}:{request.query_params.get('sort', '')}")
    if cursor := request.query_params.get("cursor"):
        try:
            last = orjson.loads(signing.b64_decode(signer.unsign(cursor).encode()))
        except signing.BadSignature:
            raise ValidationError({"cursor": "This is not a cursor of this list. Follow `next` unchanged."}) from None
        rows = rows.filter(_after(names, order, last))
    found = list(rows[: limit + 1])
    positions = [[row.pop(name) for name in names] for row in found]
    if len(found) <= limit:
        return found, None
    parameters = request.query_params.copy()
    parameters["cursor"] = signer.sign(signing.b64_encode(orjson.dumps(positions[limit - 1], str)).decode())
    return found[:limit], f"{settings.SITE_URL}{request.path}?{parameters.urlencode()}"


def _limit(request: Request) -> int:
    try:
        if 1 <= (limit := int(request.query_params.get("limit", DEFAULT_LIMIT))) <= MAX_LIMIT:
            return limit
    except ValueError:
        pass
    raise ValidationError({"limit": f"Give a whole number from 1 to {MAX_LIMIT}."})


def _as_order_by(term: Any) -> OrderBy:
    if isinstance(term, str):
        return OrderBy(F(term.removeprefix("-")), descending=term.startswith("-"))
    return term if isinstance(term, OrderBy) else term.asc()


def _after(names: list[str], order: list[OrderBy], last: list[Any]) -> Q:
    """The rows that sort after `last`, whose final value is the primary key."""
    after = Q((f"{names[-1]}__gt", last[-1]))
    for name, term, value in reversed(list(zip(names, order, last, strict=True))[:-1]):
        unknown, nulls_last = Q((f"{name}__isnull", True)), term.nulls_last or not (term.descending or term.nulls_first)
        if value is None:
            after = unknown & after if nulls_last else ~unknown | after
        else:
            after = Q((f"{name}__{'lt' if term.descending else 'gt'}", value)) | Q((name, value)) & after
            after = after | unknown if nulls_last else after
    return after
