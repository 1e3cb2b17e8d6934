"""Tags and filters that every template has without loading them; docs/site.md lists them."""

import json
from collections.abc import Iterable
from typing import Any

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from foundation import formats, site

register = template.Library()
for written in (formats.money, formats.area, formats.distance, formats.number):
    register.filter(written)


@register.filter
def money_short(amount: formats.Number | None, currency: str = "") -> str:
    return formats.money(amount, currency, short=True)


@register.filter
def web_addresses(addresses: Iterable[str] | str) -> list[str]:
    """Those that are safe to link to: a feed may hold anything, `javascript:` included."""
    addresses = [addresses] if isinstance(addresses, str) else addresses
    return [address for address in addresses if address.lower().startswith(("https://", "http://", "/"))]


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="#i-{}"/></svg>', name)


@register.simple_tag
def logo_url() -> str:
    digest = site.identity().logo_id
    return reverse("image", args=[digest]) if digest else ""


@register.simple_tag
def structured_data(data: dict[str, Any]) -> SafeString:
    """schema.org data for search engines, less what is unknown."""

    def known(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {name: known(inner) for name, inner in value.items() if inner not in (None, "", [])}

    text = json.dumps({"@context": "https://schema.org"} | known(data), default=str).replace("<", "\\u003c")
    return mark_safe(f'<script type="application/ld+json">{text}</script>')


@register.inclusion_tag("components/map.html", name="map")
def leaflet_map(label: str, **options: Any) -> dict[str, Any]:
    """static/site/map.js describes the options."""
    credit = "openstreetmap.org" in settings.TILES
    return {
        "label": label,
        "options": json.dumps(options | {"tiles": settings.TILES, "osm": credit, "feet": formats.in_feet()}),
    }
