"""The site's identity, and values written the way its operator and its visitors expect."""

import functools
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from babel import Locale, numbers
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import get_language, to_locale
from django.utils.translation import gettext as _

from foundation import revisions
from foundation.models import Attribute, Record, SiteIdentity

SQUARE_FEET_PER_METRE = 10.7639104
KM_PER_MILE = 1.609344
Number = float | Decimal


@revisions.cached
def identity() -> SiteIdentity:
    return SiteIdentity.objects.first() or SiteIdentity()


def template_context(request: HttpRequest) -> dict[str, Any]:
    return {"identity": identity, "demo": settings.DEMO, "site_url": settings.SITE_URL}


def absolute(address: str) -> str:
    """An upload's address is a path on this site, and a feed's is whole already."""
    return settings.SITE_URL + address if address.startswith("/") else address


def page_address(view: str, key: str) -> str:
    return f"{settings.SITE_URL}{_path_before_key(view)}{quote(key)}/"


@functools.cache
def _path_before_key(view: str) -> str:
    """Reversing a URL for each record of a list would take as long as making the list."""
    return reverse(view, args=["-"]).removesuffix("-/")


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


@revisions.cached
def published_attributes(catalog: str) -> dict[str, str]:
    return {attribute.name: str(attribute) for attribute in Attribute.objects.filter(catalog=catalog, public=True)}


def published_facts(catalog: str, record: Record) -> list[tuple[str, str]]:
    """The labels and values of those attributes of a record that the operator has made public."""

    def written(value: Any) -> str:
        if isinstance(value, bool):
            return _("Yes") if value else _("No")
        if isinstance(value, list):
            return ", ".join(map(written, value))
        return f"{value:.12g}" if isinstance(value, float) else str(value)

    values = [(label, record.attributes.get(name)) for name, label in published_attributes(catalog).items()]
    return [(label, written(value)) for label, value in values if value not in (None, "", [])]
