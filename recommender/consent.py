"""Whom we may recognise, and what a request says of its circumstances. No IP address is ever read here."""

import re
import uuid
from collections.abc import Callable
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control

COOKIE = "visitor"
REFUSED = "no"
ROBOTS = re.compile(
    r"(?<!cu)bot\b|crawl|spider|slurp|preview|externalhit|lighthouse|googleother|inspectiontool|whatsapp/|https?://",
    re.I,
)
# In this order: each one's user agent also names those after it.
BROWSERS = {"edg": "edge", "opr/": "opera", "firefox": "firefox", "fxios": "firefox", "chrome": "chrome"}
BROWSERS |= {"crios": "chrome", "safari": "safari"}


def is_automatic(request: HttpRequest) -> bool:
    """A crawler, a script, or a browser fetching a page that nobody may ever look at."""
    agent = request.headers.get("User-Agent", "")
    purpose = "".join(request.headers.get(name, "") for name in ("Sec-Purpose", "Purpose", "X-Purpose", "X-Moz"))
    return bool(request.method == "HEAD" or purpose or not agent.startswith("Mozilla/") or ROBOTS.search(agent))


def objects_to_tracking(request: HttpRequest) -> bool:
    return request.headers.get("Sec-GPC") == "1"


def remembered_visitor(request: HttpRequest) -> uuid.UUID | None:
    """The id in the cookie, even if it may no longer be used to personalise: its owner can still see and erase."""
    value = request.get_signed_cookie(COOKIE, default=None)
    return uuid.UUID(value) if value else None


def visitor_of(request: HttpRequest) -> uuid.UUID | None:
    """The visitor whose history may be read and added to, or None."""
    if objects_to_tracking(request):
        return None
    if visitor := remembered_visitor(request):
        return visitor
    if settings.ASK_CONSENT or has_refused(request) or is_automatic(request):
        return None
    return request.__dict__.setdefault("new_visitor", uuid.uuid4())


def has_refused(request: HttpRequest) -> bool:
    return request.COOKIES.get(COOKIE) == REFUSED


def should_ask(request: HttpRequest) -> bool:
    return settings.ASK_CONSENT and not (objects_to_tracking(request) or has_refused(request) or visitor_of(request))


def circumstances(request: HttpRequest) -> dict[str, Any]:
    """The device, the browser and the referring site, as an event stores them and as `Context` takes them."""
    agent = request.headers.get("User-Agent", "").lower()
    tablet = "ipad" in agent or ("android" in agent and "mobile" not in agent)
    found = {
        "device": "tablet" if tablet else "mobile" if "mobi" in agent else "desktop",
        "browser": next((name for sign, name in BROWSERS.items() if sign in agent), "other"),
    }
    referrer = re.match(r"https?://([\w.-]{1,100})", request.headers.get("Referer", ""))
    if referrer and referrer[1] not in (urlsplit(settings.SITE_URL).hostname, request.get_host().rsplit(":", 1)[0]):
        found["referrer"] = referrer[1].removeprefix("www.")
    return found


def cookie_options() -> dict[str, Any]:
    secure = settings.SITE_URL.startswith("https:")
    return {"max_age": timedelta(days=365), "httponly": True, "samesite": "Lax", "secure": secure}


def agree(request: HttpRequest, response: HttpResponse, *, afresh: bool = False) -> None:
    if not objects_to_tracking(request):
        visitor = None if afresh else visitor_of(request)
        response.set_signed_cookie(COOKIE, (visitor or uuid.uuid4()).hex, **cookie_options())


def refuse(response: HttpResponse) -> None:
    response.set_cookie(COOKIE, REFUSED, **cookie_options())


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Sets the cookie on sites that do not ask first, and keeps pages, which are personal, out of shared caches."""

    def handle(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if hasattr(request, "new_visitor") and COOKIE not in response.cookies:
            agree(request, response)
        if response.get("Content-Type", "").startswith("text/html") and "Cache-Control" not in response:
            patch_cache_control(response, private=True, no_cache=True)
        return response

    return handle
