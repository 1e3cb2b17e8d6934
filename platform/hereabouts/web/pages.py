"""The pages that span both catalogs."""

from typing import Any

from django.conf import settings
from django.contrib.sitemaps import Sitemap
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from listings import walks
from listings.models import Listing, Offer
from listings.pages.drawings import townscape
from listings.pages.search import stock
from listings.search import ListingFilter
from recommender.pages import sections
from recommender.pages.strips import Strips
from tourism.models import Place
from tourism.pages.search import stocked_interests


def home(request: HttpRequest) -> HttpResponse:
    strips, stocked = Strips(request), sections.stocked(request)
    context: dict[str, Any] = {"skyline": townscape()}
    if "listings" in stocked:
        context["offers"] = [Offer(offer) for offer in stock()]
        context["homes"] = strips.recommended("listings", more_url=reverse("listings:search"))
        context["walks"] = walks.offered_classes()
        newest = ListingFilter({"sort": "newest"}).qs
        context["recent"] = [strips.recently_viewed("listings")]
        context["newest"] = strips.first_of("newest", _("Just listed"), newest)
    if "places" in stocked:
        context["places"] = strips.recommended("places", more_url=reverse("tourism:search"))
        context["interests"] = stocked_interests()
        context.setdefault("recent", []).append(strips.recently_viewed("places"))
    return render(request, "home.html", context)


def robots(request: HttpRequest) -> HttpResponse:
    """Searches combine without end, so crawlers are sent to the sitemap."""
    closed = ["/admin/", "/api/", "/map/", "/saved/", "/history/", "/searches/", "/*?"]
    lines = [
        "User-agent: *",
        *(f"Disallow: {path}" for path in closed),
        "Allow: /static/",
        "Allow: /theme.css",
        "Allow: /sitemap",
    ]
    return HttpResponse("\n".join([*lines, f"Sitemap: {settings.SITE_URL}/sitemap.xml\n"]), "text/plain")


class CatalogSitemap(Sitemap):
    limit = 5000

    def __init__(self, model: Any) -> None:
        self.model = model

    def items(self) -> Any:
        return self.model.objects.live().only("key").order_by("id")


SITEMAPS = {"homes": CatalogSitemap(Listing), "places": CatalogSitemap(Place)}
