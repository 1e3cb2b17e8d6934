"""The admin's pages, grouped by the work they are for. A page that is not named here joins its app's group."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

# By app: the group's title, and its pages with their icons.
GROUPS = {
    "listings": (
        _("Homes"),
        {"listings.listing": "home", "listings.enquiry": "mail", "listings.sale": "receipt_long"},
    ),
    "tourism": (
        _("Places"),
        {
            "tourism.place": "location_on",
            "tourism.placeclass": "account_tree",
            "tourism.relevanceedit": "grid_on",
            "tourism.term": "link",
        },
    ),
    "recommender": (
        _("Recommendations"),
        {"recommender.scenario": "tune", "inspector": "troubleshoot", "recommender.trainingrun": "model_training"},
    ),
    "prices": (
        _("Estimates"),
        {
            "listings.listingestimate": "price_check",
            "listings.pricemodel": "target",
            "listings.pricesettings": "settings",
        },
    ),
    "data": (
        _("Data"),
        {"foundation.importrun": "upload_file", "foundation.source": "rss_feed", "foundation.attribute": "label"},
    ),
    "foundation": (
        _("Site"),
        {
            "foundation.siteidentity": "palette",
            "foundation.partner": "handshake",
            "foundation.apikey": "key",
            "auth.user": "person",
            "auth.group": "group",
        },
    ),
}


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    if not request.user.is_staff:
        return []
    pages = {
        page["model"]._meta.label_lower: {"title": page["name"], "link": page["admin_url"]}
        for app in admin.site.get_app_list(request)
        for page in app["models"]
        if page["admin_url"]
    }
    if "recommender.scenario" in pages:
        pages["inspector"] = {"title": _("Inspector"), "link": reverse("admin:recommender_scenario_inspector")}
        if request.path == pages["inspector"]["link"]:
            pages["recommender.scenario"]["active"] = False
    items = {
        app: [pages.pop(label) | {"icon": icon} for label, icon in icons.items() if label in pages]
        for app, (_title, icons) in GROUPS.items()
    }
    for label, page in pages.items():
        items.get(label.partition(".")[0], items["foundation"]).append(page | {"icon": "description"})
    home = {"items": [{"title": _("Dashboard"), "icon": "monitoring", "link": reverse("admin:index")}]}
    return [home, *({"title": GROUPS[app][0], "items": items[app]} for app in GROUPS if items[app])]
