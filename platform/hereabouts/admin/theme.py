"""The public site's name and colour, for the admin. The UNFOLD setting names these functions."""

from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse

from foundation.site import identity


def site_name(request: HttpRequest) -> str:
    return str(identity())


def brand_colour(request: HttpRequest) -> str:
    return reverse("theme", query={"colour": identity().colour.lstrip("#")})


def stylesheet(request: HttpRequest) -> str:
    return static("console/console.css")


def script(request: HttpRequest) -> str:
    return static("console/console.js")


def favicon(request: HttpRequest) -> str:
    return static("site/favicon.svg")
