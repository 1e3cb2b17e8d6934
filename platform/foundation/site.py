"""The site's name, look and addresses."""

import functools
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from foundation import revisions
from foundation.models import SiteIdentity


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
