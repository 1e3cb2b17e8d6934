import functools
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt

from foundation.models import Image
from foundation.site import identity

View = Callable[..., HttpResponse]
# For addresses that change whenever their content does.
cached_for_good = cache_control(public=True, max_age=365 * 24 * 3600, immutable=True)


def our_hosts(request: HttpRequest) -> set[str]:
    return {request.get_host(), urlsplit(settings.SITE_URL).netloc}


def same_origin(view: View) -> View:
    """Refuse forms posted from other sites, by what the browser says of their origin.

    Public forms use this in place of a CSRF token, whose cookie would identify a visitor who has agreed to nothing.
    """

    @functools.wraps(view)
    def checked(request: HttpRequest, *arguments: Any, **named: Any) -> HttpResponse:
        origin = request.headers.get("Origin")
        if request.method == "POST" and origin is not None and origin.partition("://")[2] not in our_hosts(request):
            raise PermissionDenied
        return view(request, *arguments, **named)

    return csrf_exempt(checked)


def go_back(request: HttpRequest) -> HttpResponse:
    """To the page that a form was on."""
    address = request.headers.get("Referer", "")
    return redirect(address if "/" in address and url_has_allowed_host_and_scheme(address, our_hosts(request)) else "/")


@cached_for_good
def image(request: HttpRequest, digest: str) -> HttpResponse:
    return HttpResponse(get_object_or_404(Image, digest=digest).content, content_type="image/webp")


@cached_for_good
def theme(request: HttpRequest) -> HttpResponse:
    return HttpResponse(f":root {{ --brand: {identity().colour}; }}", content_type="text/css")
