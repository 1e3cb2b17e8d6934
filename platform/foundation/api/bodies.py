"""Request bodies are pydantic models, which validate in microseconds where a serializer takes milliseconds."""

from typing import Annotated, TypeVar

import pydantic
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.request import Request

from foundation.api.errors import LengthRequired, causes_by_field

# PostgreSQL stores no NUL.
Name = Annotated[str, pydantic.Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
Label = Annotated[str, pydantic.Field(max_length=200, pattern=r"^[^\x00]*$")]
Model = TypeVar("Model", bound=pydantic.BaseModel)


class Body(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


def parse(request: Request, model: type[Model]) -> Model:
    """The request's body, or a 400 that names each wrong field."""
    # Under WSGI, Django would read a chunked body as an empty one.
    if "HTTP_TRANSFER_ENCODING" in request.META and not request.META.get("CONTENT_LENGTH"):
        raise LengthRequired
    if request.stream is None:
        raise ParseError("The body is empty. Send JSON.")
    try:
        return model.model_validate(request.data)
    except pydantic.ValidationError as error:
        raise ValidationError(causes_by_field(error)) from None
