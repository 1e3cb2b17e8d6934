from typing import Any

from django import template
from django.template.context import RequestContext
from django.utils.text import capfirst

from foundation import formats
from foundation.published import published_attributes
from listings.models import Listing, PriceSettings
from listings.templatetags.homes import bedrooms
from listings.valuation.estimates import Question, value
from listings.valuation.live import live_markets
from listings.valuation.pages import presented

register = template.Library()


@register.filter
def described(home: Any) -> str:
    """A comparable, which has no headline: "Flat · 2 bedrooms · 64 m²"."""
    return " · ".join(filter(None, [capfirst(home.property_type), bedrooms(home), formats.area(home.area)]))


@register.simple_tag
def has_estimates() -> bool:
    return bool(live_markets())


@register.inclusion_tag("valuation/listing.html", takes_context=True)
def listing_estimate(context: RequestContext, listing: Listing) -> dict[str, Any]:
    public = PriceSettings.current().show_on_listings
    if not live_markets() or not (public or context.request.user.is_staff):
        return {}
    question = Question.about(listing)
    shown = presented(question, value([question])[0], published_attributes("listings"))
    return shown | {"staff_only": not public}
