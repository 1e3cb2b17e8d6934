"""Numbers, money, areas and distances, in the site's units and the visitor's language."""

import functools
from decimal import Decimal

from babel import Locale, numbers
from django.utils.translation import get_language, to_locale

from foundation.models import SiteIdentity
from foundation.site import identity

SQUARE_FEET_PER_METRE = 10.7639104
KM_PER_MILE = 1.609344
Number = float | Decimal


def in_feet() -> bool:
    return identity().area_unit == SiteIdentity.AreaUnit.FEET


@functools.cache
def _locale(language: str) -> Locale:
    return Locale.parse(to_locale(language))


def number(value: Number) -> str:
    return numbers.format_decimal(value, locale=_locale(get_language()))


def money(amount: Number | None, currency: str = "", *, short: bool = False) -> str:
    """€1,250,000, or €1.3M when short. Cents show only on small amounts that have them."""
    if amount is None:
        return ""
    currency, locale = currency or identity().currency, _locale(get_language())
    if short and amount >= 10_000:
        digits = 0 if 100_000 <= amount < 1_000_000 else 1
        return numbers.format_compact_currency(amount, currency, locale=locale, fraction_digits=digits)
    if amount < 100 and amount % 1:
        return numbers.format_currency(amount, currency, locale=locale)
    whole = locale.currency_formats["standard"].pattern.replace(".00", "")
    return numbers.format_currency(round(amount), currency, whole, locale=locale, currency_digits=False)


def area(square_metres: float | None) -> str:
    if square_metres is None:
        return ""
    if in_feet():
        return f"{number(round(square_metres * SQUARE_FEET_PER_METRE))}\u00a0ft²"
    return f"{number(round(square_metres))}\u00a0m²"


def distance(km: float | None) -> str:
    if km is None:
        return ""
    if in_feet():
        miles = km / KM_PER_MILE
        if miles < 0.1:
            return f"{number(max(round(miles * 528), 1) * 10)}\u00a0ft"
        return f"{number(round(miles, 1 if miles < 10 else None))}\u00a0mi"
    if km < 0.995:
        return f"{number(max(round(km * 100), 1) * 10)}\u00a0m"
    return f"{number(round(km, 1 if km < 10 else None))}\u00a0km"
