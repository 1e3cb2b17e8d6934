"""What an operator may put in the options of a scenario of places."""

from typing import Annotated, Any, Literal

import pydantic

Share = Annotated[float, pydantic.Field(ge=0, le=1)]
TransportName = Literal["walking", "cycling", "transit", "driving"]


class Options(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", strict=True)

    now: bool = False
    ages: bool = False
    preset: Literal["first", "second"] = "first"
    weights: dict[Literal["preference", "activation", "aging", "distance"], Share] = {}
    reach_km: Annotated[float, pydantic.Field(gt=0, le=500)] | None = None
    interests: dict[str, Share] = {}
    transport: TransportName | None = None
    surprise: Share = 0.5


def problems_with(options: dict[str, Any]) -> list[str]:
    try:
        Options.model_validate(options)
    except pydantic.ValidationError as error:
        causes = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors()]
        return [*causes, f"The options are: {', '.join(Options.model_fields)}."]
    return []
