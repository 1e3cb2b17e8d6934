from typing import Any

from django import template
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from foundation import formats
from listings.models import Home, Listing
from listings.pages.drawings import drawing_of
from listings.pages.enquire import EnquiryForm

register = template.Library()
register.simple_tag(drawing_of, name="home_drawing")


@register.filter
def period(home: Home) -> str:
    return {"rent": _("a month"), "stay": _("a night")}.get(home.offer, "")


@register.filter
def whereabouts(home: Home) -> str:
    return ", ".join(dict.fromkeys(filter(None, [home.neighbourhood, home.city])))


@register.filter
def bedrooms(home: Home) -> str:
    if home.bedrooms is None:
        return ""
    return ngettext("%d bedroom", "%d bedrooms", home.bedrooms) % home.bedrooms if home.bedrooms else _("Studio")


def listing_type(home: Home) -> str:
    """Unless the headline has said it."""
    return "" if home.property_type.lower() in home.headline.lower() else capfirst(home.property_type)


@register.filter
def summary(home: Home) -> str:
    """Such as "Flat · 2 bedrooms · 64 m²"."""
    return " · ".join(dict.fromkeys(filter(None, [listing_type(home), bedrooms(home), formats.area(home.area)])))


@register.inclusion_tag("listings/enquiry_form.html")
def enquiry_form(subject: str, listing: Listing | None = None, message: str = "", **extra: Any) -> dict[str, Any]:
    return {"form": EnquiryForm.blank(subject, listing, message)} | extra
