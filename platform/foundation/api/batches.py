"""A batch is a list of rows. Its answer has a result for each, in order, so one bad row costs no other."""

from collections import Counter
from typing import Annotated, Any

import pydantic
from rest_framework.request import Request
from rest_framework.response import Response

from foundation.api.bodies import parse
from foundation.api.errors import Error
from foundation.api.formats import MAX_BATCH


class Rows(pydantic.RootModel[Annotated[list[dict[str, Any]], pydantic.Field(max_length=MAX_BATCH)]]):
    pass


class RowResult(pydantic.BaseModel):
    id: str | None
    error: Error | None = pydantic.Field(None, description="Why the row was refused.")


def rows_of(request: Request) -> list[dict[str, Any]]:
    return parse(request, Rows).root


def answer(results: list[dict[str, Any]], outcomes: tuple[str, ...]) -> Response:
    counts = Counter(result["outcome"] for result in results)
    return Response({"counts": {outcome: counts[outcome] for outcome in outcomes}, "results": results})


def batch_of(row: type[pydantic.BaseModel]) -> type[pydantic.BaseModel]:
    """A batch's body, for the schema."""
    rows: Any = Annotated[list[row], pydantic.Field(max_length=MAX_BATCH)]  # type: ignore[valid-type]
    return pydantic.create_model(f"{row.__name__}Batch", __base__=pydantic.RootModel[rows])
