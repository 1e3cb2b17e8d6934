"""Turn what a visitor does on a page into an event, as far as they have agreed."""

import uuid
from typing import Any

from django.http import HttpRequest

from recommender import consent
from recommender.events import count_view, record
from recommender.models import Event
from recommender.pages.sections import section_of


def served_list_of(request: HttpRequest) -> uuid.UUID | None:
    try:
        return uuid.UUID(request.GET.get("list", ""))
    except ValueError:
        return None


def note(request: HttpRequest, item: Any, type: str = Event.Type.VIEW) -> None:
    if consent.is_automatic(request):
        return
    catalog = section_of(item).catalog
    if visitor := consent.visitor_of(request):
        context = consent.circumstances(request)
        record(catalog, visitor, item.pk, type=type, context=context, served_list=served_list_of(request))
    elif type == Event.Type.VIEW:
        count_view(catalog, item.pk)
