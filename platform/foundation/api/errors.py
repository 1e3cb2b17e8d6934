"""The one shape of every failure."""

from collections.abc import Iterator, Mapping
from typing import Any

import orjson
import pydantic
from django.core import exceptions as django
from django.http import Http404, HttpResponse
from rest_framework import exceptions as drf

CODES = {
    400: "invalid",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    411: "length_required",
    413: "too_large",
    415: "not_json",
    422: "declined",
    429: "rate_limited",
    500: "server_error",
    503: "unavailable",
}
MOST_FIELDS = 50
WHOLE = ("", "__all__", "non_field_errors")
# Pydantic's own words for these name Python classes.
PLAINER = {"model_type": "Give a JSON object.", "extra_forbidden": "Unknown field.", "missing": "This is required."}


class Error(pydantic.BaseModel):
    code: str = pydantic.Field(description="For programs.", examples=["invalid"])
    detail: str = pydantic.Field(description="For people.", examples=["limit: Input should be a valid integer."])
    fields: dict[str, list[str]] = pydantic.Field(description="Causes by field, such as `history.3.item`.")


class LengthRequired(drf.APIException):
    status_code = 411
    default_detail = "Send the body with a Content-Length header, not in chunks."


class TooLarge(drf.APIException):
    status_code = 413


class Declined(drf.APIException):
    """A valid request that the site's data cannot answer. Give the reason."""

    status_code = 422


def describe(status: int, causes: Any) -> dict[str, Any]:
    """From one message, or from messages by field, nested to any depth."""
    fields: dict[str, list[str]] = {}
    sentences = []
    for field, message in _flatten(causes, ""):
        if len(fields) == MOST_FIELDS:
            break
        if field:
            fields.setdefault(field, []).append(message)
        sentences.append(f"{field}: {message}" if field else message)
    return {"code": CODES.get(status, "error"), "detail": " ".join(sentences[:3]), "fields": fields}


def _flatten(causes: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(causes, Mapping):
        for name, inner in causes.items():
            yield from _flatten(inner, path if name in WHOLE else f"{path}.{name}" if path else str(name))
    elif isinstance(causes, list):
        for position, inner in enumerate(causes):
            yield from _flatten({position: inner} if isinstance(inner, Mapping) else inner, path)
    else:
        yield path, str(causes)


def causes_by_field(error: pydantic.ValidationError) -> dict[str, list[str]]:
    causes: dict[str, list[str]] = {}
    for each in error.errors(include_url=False, include_input=False)[:MOST_FIELDS]:
        message = PLAINER.get(each["type"]) or each["msg"].removeprefix("Value error, ").rstrip(".") + "."
        causes.setdefault(".".join(map(str, each["loc"])), []).append(message)
    return causes


def failure(status: int, causes: Any, headers: dict[str, Any] | None = None) -> HttpResponse:
    return HttpResponse(orjson.dumps(describe(status, causes)), "application/json", status, headers=headers)


def handle(error: Exception, context: Any) -> HttpResponse | None:
    match error:
        case django.ValidationError():
            return failure(400, error.message_dict if hasattr(error, "error_dict") else error.messages)
        case django.TooManyFieldsSent():
            return failure(400, "The address has too many parameters.")
        case Http404():
            return failure(404, str(error) or "Not found.")
        case drf.AuthenticationFailed():
            return failure(401, error.detail, {"WWW-Authenticate": "Bearer"})
        case drf.UnsupportedMediaType():
            return failure(415, "Send JSON, with the header 'Content-Type: application/json'.")
        case drf.Throttled():
            wait = getattr(error, "wait", 60)
            return failure(429, f"This minute's requests are used up. Wait {wait} s.", {"Retry-After": wait})
        case drf.APIException():
            return failure(error.status_code, error.detail)
    return None
