"""JSON in and JSON out, within the limits that docs/api.md states."""

from collections.abc import Iterable
from decimal import Decimal
from typing import IO, TYPE_CHECKING, Any

import orjson
import pydantic
from django.utils.functional import Promise
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer

from foundation.api.errors import TooLarge

if TYPE_CHECKING:
    from rest_framework.request import Request

JSON = "application/json"
MAX_MEGABYTES, MAX_DEPTH, MAX_BATCH = 8, 10, 1000


class Parser(BaseParser):
    media_type = JSON

    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None) -> Any:
        if int(parser_context["request"].META["CONTENT_LENGTH"]) > MAX_MEGABYTES * 2**20:
            raise TooLarge(f"A body may have at most {MAX_MEGABYTES} MB. Send smaller batches.")
        try:
            body = orjson.loads(text := stream.read())
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from None
        if text.count(b"{") + text.count(b"[") > MAX_DEPTH and too_deep(body):
            raise ParseError(f"Objects and lists may be nested at most {MAX_DEPTH} deep.")
        return body


def too_deep(body: Any) -> bool:
    level: list[Any] = [[body]]
    for _ in range(MAX_DEPTH + 1):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, (dict, list))
        ]
        if not level:
            return False
    return True


class Renderer(BaseRenderer):
    media_type = JSON
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else orjson.dumps(data, plain, orjson.OPT_UTC_Z | orjson.OPT_SERIALIZE_NUMPY)


def plain(value: Any) -> Any:
    match value:
        case Decimal():
            return float(value)
        case Promise():
            return str(value)
        case pydantic.BaseModel():
            return value.model_dump(by_alias=True)
    raise TypeError


class OneFormat(BaseContentNegotiation):
    """There is nothing to choose between, so the Accept header is not worth parsing."""

    def select_parser(self, request: "Request", parsers: Iterable[BaseParser]) -> BaseParser | None:
        return next(iter(parsers)) if request.content_type.partition(";")[0].strip().lower() == JSON else None

    def select_renderer(self, request: "Request", renderers: Iterable[BaseRenderer], format_suffix: Any = None) -> Any:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
