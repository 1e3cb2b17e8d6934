"""What a visitor has saved or is not interested in. It is kept in their browser, so it needs no identifier."""

import uuid
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from recommender.consent import cookie_options
from recommender.pages.sections import section_of

SAVED, DISMISSED = "saved", "dismissed"
# Well within the 4 kB of a cookie, and together within the 8 kB that proxies allow a header.
MOST = 150


def marked(request: HttpRequest, mark: str, catalog: str) -> list[int]:
    """Record ids, newest first."""
    return ids_in(request.COOKIES.get(f"{mark}_{catalog}", "").split(".")[:MOST])


def ids_in(texts: list[str]) -> list[int]:
    return [int(pk) for pk in texts if pk.isascii() and pk.isdigit() and len(pk) < 19]


def keep(response: HttpResponse, mark: str, catalog: str, ids: list[int]) -> None:
    if ids:
        response.set_cookie(f"{mark}_{catalog}", ".".join(map(str, ids[:MOST])), **cookie_options())
    else:
        response.delete_cookie(f"{mark}_{catalog}")


def buttons(request: HttpRequest, record: Any, served_list: uuid.UUID | None = None) -> dict[str, Any]:
    """What components/marks.html needs."""
    catalog = section_of(record).catalog
    return {
        "record": record,
        "catalog": catalog,
        "served_list": served_list,
        "mark_url": reverse("mark", args=[catalog, record.pk]) + (f"?list={served_list}" if served_list else ""),
        SAVED: record.pk in marked(request, SAVED, catalog),
        DISMISSED: record.pk in marked(request, DISMISSED, catalog),
    }
