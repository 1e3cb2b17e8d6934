"""Values homes with the live model. Pages, the API and the admin all come through here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from listings.models import Listing, Offer, Sale
from listings.valuation import comparables
from listings.valuation.comparables import Comparable
from listings.valuation.live import LiveMarket, markets_for
from listings.valuation.markets import home_of
from listings.valuation.model.answers import FEWEST_COMPARABLES, Estimate, Refusal
from listings.valuation.model.records import Home


@dataclass(frozen=True)
class Question:
    home: Home
    offer: str = Offer.SALE
    currency: str | None = None
    """None lets the home's position choose."""
    at: date | None = None
    listing: Listing | None = None

    @classmethod
    def about(cls, listing: Listing) -> "Question":
        return cls(home_of(vars(listing), listing.attributes), listing.offer, listing.currency, listing=listing)


@dataclass(frozen=True)
class Answer:
    estimate: Estimate
    live: LiveMarket
    at: date


@dataclass(frozen=True)
class NoAnswer:
    reason: Refusal
    live: LiveMarket | None = None


@dataclass(frozen=True)
class Valuation(Answer):
    comparables: list[Comparable]
    monthly_rent: float | None
    """Of a home for sale, where the site knows rents in the same currency."""

    def gross_yield(self, price: float | None = None) -> float | None:
        """A year's rent as a percentage of the given price, or else of the estimate."""
        return 100 * 12 * self.monthly_rent / (price or self.estimate.price) if self.monthly_rent else None


def answers(questions: Sequence[Question]) -> list[Answer | NoAnswer]:
    """Figures alone, worked out a market at a time."""
    results: list[Answer | NoAnswer] = [NoAnswer(Refusal.NO_MARKET)] * len(questions)
    groups = defaultdict(list)
    for number, question in enumerate(questions):
        groups[question.offer, question.currency].append(number)
    for (offer, currency), waiting in groups.items():
        for live in markets_for(offer, currency):
            if not waiting:
                break
            asked, usual_date = [questions[number] for number in waiting], live.valuation_date
            dates = [question.at or usual_date for question in asked]
            found = live.model.estimate([question.home for question in asked], dates, own_records(live, asked))
            for number, result, at in zip(waiting, found, dates, strict=True):
                results[number] = Answer(result, live, at) if isinstance(result, Estimate) else NoAnswer(result, live)
            waiting = [number for number, result in zip(waiting, found, strict=True) if result is Refusal.TOO_FAR]
    return results


def own_records(live: LiveMarket, questions: Sequence[Question]) -> list[int | None]:
    """For each listing, the id under which the market may have learned its price."""
    listings = [question.listing for question in questions]
    if live.market.basis == "listings":
        return [listing.pk if listing else None for listing in listings]
    keys = [listing.key for listing in listings if listing]
    sales = dict(Sale.objects.filter(key__in=keys).values_list("key", "id")) if keys else {}
    return [sales.get(listing.key) if listing else None for listing in listings]


def value(questions: Sequence[Question], *, exact: bool = False) -> list[Valuation | NoAnswer]:
    """With comparables and rents. Only the admin may ask for `exact` addresses and positions."""
    found = answers(questions)
    to_let = {
        number: replace(questions[number], offer=Offer.RENT, currency=answer.live.market.currency, at=answer.at)
        for number, answer in enumerate(found)
        if isinstance(answer, Answer) and questions[number].offer == Offer.SALE
    }
    rents = dict(zip(to_let, answers(list(to_let.values())), strict=True))
    return [
        with_evidence(question, answer, rents.get(number), exact) if isinstance(answer, Answer) else answer
        for number, (question, answer) in enumerate(zip(questions, found, strict=True))
    ]


def with_evidence(
    question: Question, answer: Answer, rent: Answer | NoAnswer | None, exact: bool
) -> Valuation | NoAnswer:
    live, listing, vector = answer.live, question.listing, answer.estimate.vector
    origin = position_of(question, exact=exact)
    if listing and listing.hide_address and not exact:
        # Comparables chosen by the true position would surround it.
        vector = live.model.vector({**question.home, "latitude": origin[0], "longitude": origin[1]}, answer.at)
    rows = comparables.nearest(live, vector, question.home, listing.key if listing else None)
    if len(rows) < FEWEST_COMPARABLES:
        return NoAnswer(Refusal.NO_MARKET, live)
    shown = [comparables.shown(row, live.market.basis, origin, exact=exact) for row in rows]
    return Valuation(answer.estimate, live, answer.at, shown, rent.estimate.price if isinstance(rent, Answer) else None)


def position_of(question: Question, *, exact: bool = False) -> tuple[Any, Any]:
    """Distances from a hidden address would give it away, so they start from where its page puts it."""
    if question.listing and not exact:
        return question.listing.public_latitude, question.listing.public_longitude
    return question.home["latitude"], question.home["longitude"]
