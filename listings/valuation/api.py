"""POST estimates/, for one home or for a list of them."""

import datetime
from typing import Annotated, Any, Literal

from drf_spectacular.utils import extend_schema
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, RootModel, model_validator
from rest_framework.request import Request
from rest_framework.response import Response

from foundation.api.bodies import Body, Label, parse
from foundation.api.endpoints import Endpoint
from foundation.api.errors import Declined, Error, describe
from foundation.api.formats import MAX_BATCH
from foundation.imports.attributes import MAX_ATTRIBUTES
from foundation.models import Scope
from listings.imports import LISTINGS, SALES
from listings.models import Offer
from listings.valuation import wording
from listings.valuation.comparables import Comparable
from listings.valuation.estimates import NoAnswer, Question, Valuation, value
from listings.valuation.markets import home_of

OfferName = Literal["sale", "rent", "stay"]


def within(low: float, high: float) -> AfterValidator:
    return AfterValidator(lambda number: number if number is not None and low <= number <= high else None)


def day_of(given: Any) -> Any:
    return given.partition("T")[0] if isinstance(given, str) else given


class HomeToValue(Body):
    """An impossible number counts as unknown. A listing's other columns, such as its price, are allowed and unused."""

    offer: OfferName = "sale"
    currency: str | None = Field(None, pattern="^[A-Za-z]{3}$", description="By default, that of the home's market.")
    at: Annotated[datetime.date | None, BeforeValidator(day_of)] = Field(None, description="By default, today.")
    latitude: Annotated[float | None, within(-90, 90)] = None
    longitude: Annotated[float | None, within(-180, 180)] = None
    postcode: Label | None = None
    neighbourhood: Label | None = None
    city: Label | None = None
    property_type: Label | None = None
    area: Annotated[float | None, within(1, 1e7)] = Field(None, description="In m².")
    lot_area: Annotated[float | None, within(1, 1e10)] = Field(None, description="In m².")
    bedrooms: Annotated[float | None, within(0, 1000)] = None
    bathrooms: Annotated[float | None, within(0, 1000)] = None
    floors: Annotated[float | None, within(0.5, 300)] = None
    year_built: Annotated[float | None, within(800, 2200)] = None
    energy_class: Label | None = None
    amenities: list[Label] = Field([], max_length=200)
    attributes: dict[Label, Any] = Field({}, max_length=MAX_ATTRIBUTES, description="Named as in the imported files.")

    @model_validator(mode="before")
    @classmethod
    def without_blanks_and_unused_columns(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        unused = {*LISTINGS.by_name, *SALES.by_name} - set(cls.model_fields)
        return {name: each for name, each in given.items() if name not in unused and each not in (None, "")}

    def question(self) -> Question:
        placed = self.latitude is not None and self.longitude is not None and bool(self.latitude or self.longitude)
        columns = vars(self) | ({} if placed else {"latitude": None, "longitude": None})
        return Question(
            home_of(columns, self.attributes), Offer(self.offer), self.currency and self.currency.upper(), self.at
        )


Batch = Annotated[list[HomeToValue], Field(max_length=MAX_BATCH)]


class HomesToValue(RootModel[HomeToValue | Batch]):
    """One home, or a list of them."""


class PriceEstimate(BaseModel):
    price: float = Field(description="Per month for a rental, per night for a stay.")
    low: float = Field(description="Four prices in five fall between low and high.")
    high: float
    currency: str
    offer: OfferName
    at: datetime.date = Field(description="The valuation date.")
    basis: Literal["prices_paid", "asking_prices"]
    model: str
    typical_price: float = Field(description="Adding the factors' amounts to it gives the price.")
    factors: list[wording.Factor]
    comparables: list[Comparable] = Field(
        description="Unless its source is marked public, a comparable has no id or address, and a rounded position."
    )
    monthly_rent: float | None = Field(description="For a sale, where rents are known too.")
    gross_yield: float | None = Field(description="A year's rent, in percent of the price.")


class PriceEstimates(RootModel[PriceEstimate | list[PriceEstimate | Error]]):
    """A list of homes gets a list in the same order, with an error in the place of each that is declined."""


def cents(amount: float | None) -> float | None:
    return None if amount is None else round(amount, 2)


def reply(question: Question, valuation: Valuation) -> PriceEstimate:
    estimate, live = valuation.estimate, valuation.live
    # An attribute is a factor only if the caller sent it, so naming it reveals nothing private.
    factors = wording.main_factors(estimate, {name: name for name in question.home})
    return PriceEstimate.model_validate(
        {
            **{name: cents(getattr(estimate, name)) for name in ("price", "low", "high")},
            "currency": live.currency,
            "offer": live.market.offer,
            "at": valuation.at,
            "basis": "prices_paid" if live.market.basis == "sales" else "asking_prices",
            "model": str(live.version),
            "typical_price": cents(estimate.typical),
            "factors": [vars(factor) | {"amount": cents(factor.amount)} for factor in factors],
            "comparables": valuation.comparables,
            "monthly_rent": cents(valuation.monthly_rent),
            "gross_yield": cents(valuation.gross_yield()),
        }
    )


class Estimates(Endpoint):
    scope = Scope.ESTIMATE

    @extend_schema(summary="Estimate prices", request=HomesToValue, responses={200: PriceEstimates, 422: Error})
    def post(self, request: Request) -> Response:
        """A price with its 80% range, main factors and comparables, or 422 with the reason why there is none."""
        # Each shape is parsed apart, so that an error names a field and not a branch of the union.
        if isinstance(request.data, list):
            questions = [home.question() for home in parse(request, RootModel[Batch]).root]
            return Response(
                [
                    describe(422, wording.why_not(result)) if isinstance(result, NoAnswer) else reply(question, result)
                    for question, result in zip(questions, value(questions), strict=True)
                ]
            )
        question = parse(request, HomeToValue).question()
        if isinstance(result := value([question])[0], NoAnswer):
            raise Declined(wording.why_not(result))
        return Response(reply(question, result))
