import logging
from collections.abc import Callable
from functools import lru_cache
from time import perf_counter

from django.conf import settings
from django.core.signals import got_request_exception
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve

from foundation.api.errors import failure
from hereabouts.web.health import healthz
from hereabouts.web.metrics import metrics, request_seconds

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponse]

API_PREFIX = "/api/v1/"
# Monitors call these by a host's own address, over plain HTTP.
MONITORING = {"/healthz": healthz, "/metrics": metrics}
resolved = lru_cache(maxsize=64)(resolve)

POLICY = (
    "default-src 'self'; img-src * data: blob:; style-src 'self' 'unsafe-inline'; font-src 'self' data:; "
    "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'; script-src 'self'"
)
# The admin's theme uses Alpine, which evaluates the expressions in its attributes.
ADMIN_POLICY = f"{POLICY} 'unsafe-eval'"


def front_door(pages: View) -> View:
    """Times each request, and takes the API's past the middleware below, which is all for browsers."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = perf_counter()
        path = request.path_info
        if path in MONITORING:
            return MONITORING[path](request)
        if settings.PROXIES:
            request.META["REMOTE_ADDR"] = address_before_proxies(request)
        response = answer_api(request) if path.startswith(API_PREFIX) else pages(request)
        view = request.resolver_match.view_name if request.resolver_match else "other"
        request_seconds(view, response.status_code).observe(perf_counter() - started)
        return response

    return middleware


def address_before_proxies(request: HttpRequest) -> str:
    """Each proxy appends the address that called it. What comes before those is the client's own claim."""
    addresses = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    return str(addresses[-settings.PROXIES :][0].strip() or request.META["REMOTE_ADDR"])


def answer_api(request: HttpRequest) -> HttpResponse:
    try:
        request.resolver_match = match = resolved(request.path_info)
        response: HttpResponse = match.func(request, *match.args, **match.kwargs)
        if hasattr(response, "render"):
            response = response.render()
    except Resolver404:
        response = failure(404, "No such endpoint. Addresses end with a slash, and /api/docs/ lists them.")
    except OperationalError as error:
        logger.error("The database failed: %s", error)
        response = failure(503, "The database does not answer.", {"Retry-After": "2"})
    except Exception:
        got_request_exception.send(sender=None, request=request)
        logger.exception("%s failed", request.resolver_match and request.resolver_match.view_name)
        response = failure(500, "The fault is the site's, and is in its log.")
    if not response.streaming:
        response.headers["Content-Length"] = len(response.content)
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        policy = ADMIN_POLICY if request.path_info.startswith("/admin/") else POLICY
        response.headers.setdefault("Content-Security-Policy", policy)
        return response

    return middleware
