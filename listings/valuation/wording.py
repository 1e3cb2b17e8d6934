"""An estimate in words: why there is none, what makes it up, and what it says of an asking price."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from foundation import formats
from listings.models import Listing
from listings.valuation.estimates import NoAnswer, Valuation
from listings.valuation.markets import COLUMNS
from listings.valuation.model.answers import LOCATION, MOVEMENT, NEIGHBOURS, OTHER, Estimate, Refusal
from listings.valuation.ranking import BELIEVABLE_RATIO

MOST_FACTORS = 6
SMALLEST_FACTOR = 0.005
WIDEST_TELLING_RANGE = 2.0


def why_not(declined: NoAnswer) -> str:
    live = declined.live
    if not live or declined.reason is Refusal.NO_MARKET:
        return _("There are too few known prices for this kind of offer, in this currency, to make an estimate.")
    match declined.reason:
        case Refusal.NO_POSITION:
            return _("An estimate needs the home's position, or a postcode, neighbourhood or city that we know.")
        case Refusal.TOO_FAR:
            return _("We know fewer than five prices within %s of this home.") % formats.distance(
                live.facts["reach_km"]
            )
        case Refusal.SIZE:
            smallest, largest = map(formats.area, live.facts["areas"])
            return _("We can only estimate homes of %(smallest)s to %(largest)s.") % {
                "smallest": smallest,
                "largest": largest,
            }
        case Refusal.TYPE:
            return _("We know too few prices for this property type. We know: %s.") % ", ".join(
                live.facts["types"][:20]
            )
    return _("The known prices run from %(oldest)s to %(newest)s, which is too far from this date.") % {
        "oldest": date_format(live.oldest),
        "newest": date_format(live.newest),
    }


@dataclass(frozen=True)
class Factor:
    name: str
    label: str
    amount: float

    @property
    def size(self) -> float:
        return abs(self.amount)


def main_factors(estimate: Estimate, attributes: Mapping[str, str]) -> list[Factor]:
    """The largest factors, then the rest as one. Only attributes given here, with their labels, are named."""
    labels = {
        **attributes,
        **{name: str(capfirst(Listing._meta.get_field(name).verbose_name)) for name in COLUMNS},  # type: ignore[union-attr]
        "area": _("Floor area"),
        "lot_area": _("Plot"),
        LOCATION: _("Location"),
        NEIGHBOURS: _("Similar homes nearby"),
        MOVEMENT: _("Market movement"),
    }
    named = [
        Factor(name.lstrip(":"), labels[name], amount)
        for name, amount in estimate.factors.items()
        if name in labels and abs(amount) >= SMALLEST_FACTOR * estimate.price
    ]
    main = sorted(named, key=lambda factor: -abs(factor.amount))[:MOST_FACTORS]
    rest = estimate.price - estimate.typical - sum(factor.amount for factor in main)
    return [*main, Factor(OTHER.lstrip(":"), _("Everything else"), rest)]


def significant(amount: float, like: float | None = None) -> float:
    """To three digits, or to the last of three digits of `like`. More would claim a precision that is not there."""
    return round(amount, min(0, 2 - math.floor(math.log10(like or amount))))


def rounded_figures(estimate: Estimate, factors: list[Factor]) -> dict[str, Any]:
    """The last factor takes up the rounding, so that the sum on the page is right."""
    price, low, high, typical = (
        significant(amount, estimate.price)
        for amount in (estimate.price, estimate.low, estimate.high, estimate.typical)
    )
    main = [replace(factor, amount=significant(factor.amount, estimate.price)) for factor in factors[:-1]]
    rest = replace(factors[-1], amount=price - typical - sum(factor.amount for factor in main))
    shown = [factor for factor in [*main, rest] if factor.amount]
    return {"price": price, "low": low, "high": high, "typical": typical, "factors": shown}


def is_believable(price: float, estimate: Estimate) -> bool:
    return 1 / BELIEVABLE_RATIO < price / estimate.price < BELIEVABLE_RATIO


def verdict(price: float, valuation: Valuation) -> tuple[str, str] | None:
    """A tone and a remark on an asking price. Inside the range, a difference may be the estimate's own error."""
    estimate = valuation.estimate
    telling = valuation.live.is_current and estimate.high / estimate.low <= WIDEST_TELLING_RANGE
    if not telling or not is_believable(price, estimate):
        return None
    percent = {"percent": round(100 * abs(price / estimate.price - 1))}
    if price < estimate.low:
        return "good", _("%(percent)d%% below estimate") % percent
    if price > estimate.high:
        return "warm", _("%(percent)d%% above estimate") % percent
    return "", _("Priced within the range")
