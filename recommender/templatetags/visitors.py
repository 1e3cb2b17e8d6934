"""The parts of a page that depend on who is looking, or on which catalogs there are."""

import uuid
from typing import Any

from django import template
from django.template.context import RequestContext
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from foundation.languages import translate
from foundation.templatetags.site import icon
from recommender import consent
from recommender.pages import marks, sections

register = template.Library()


@register.simple_tag(takes_context=True)
def card(context: RequestContext, record: Any, served_list: uuid.UUID | None = None, **extra: Any) -> SafeString:
    """A listing or a place. A recommended one takes `reason`, `promoted`, and its click's `served_list`."""
    url = record.get_absolute_url() + (f"?list={served_list}" if served_list else "")
    [language] = translate(context.request, record, sections.section_of(record).name_field).values()
    defaults = {"url": url, "km": getattr(record, "km", None), "reason": "", "reason_icon": "spark", "promoted": False}
    defaults["language"] = language
    with context.push(defaults | marks.buttons(context.request, record, served_list) | extra):
        return template.Engine.get_default().get_template(f"{record._meta.app_label}/card.html").render(context)


@register.inclusion_tag("components/consent.html", takes_context=True)
def consent_prompt(context: RequestContext) -> dict[str, bool]:
    return {"ask": consent.should_ask(context.request) and not context.get("hide_consent_prompt")}


@register.simple_tag(takes_context=True)
def stocked_catalogs(context: RequestContext) -> set[str]:
    return sections.stocked(context.request)


@register.simple_tag(takes_context=True)
def navigation_link(context: RequestContext, url_name: str, label: str, icon_name: str) -> SafeString:
    url = reverse(url_name)
    current = SafeString(' aria-current="true"' if context.request.path.startswith(url) else "")
    return format_html('<a href="{}"{}>{}{}</a>', url, current, icon(icon_name), label)
