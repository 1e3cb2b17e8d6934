"""The admin's home. Each part shows only to those who may open the pages behind it."""

from datetime import timedelta
from typing import Any

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from hereabouts.admin.notices import notices_for
from listings import agents
from listings.models import Enquiry, Listing, Sale
from recommender import catalogs, experiments
from recommender.admin import charts
from recommender.models import Experiment
from tourism.models import Place

PERIODS = [7, 30, 90]
LATEST_ENQUIRIES = 5


def context_for(request: Any, context: dict[str, Any]) -> dict[str, Any]:
    user, asked = request.user, request.GET
    days = next((days for days in PERIODS if str(days) == asked.get("days")), 30)
    listings, enquiries = agents.own(Listing.objects.live(), user), agents.own(Enquiry.objects.all(), user)
    recent = enquiries.filter(created_at__gt=timezone.now() - timedelta(days=days))
    stock = [
        (_("Live listings"), "listings", "listing", listings),
        (_("Enquiries in %d days") % days, "listings", "enquiry", recent),
        (_("Live places"), "tourism", "place", Place.objects.live()),
        (_("Past sales"), "listings", "sale", Sale.objects.all()),
    ]
    counts = {
        model: {"label": label, "count": rows.count(), "link": reverse(f"admin:{app}_{model}_changelist")}
        for label, app, model, rows in stock
        if user.has_perm(f"{app}.view_{model}")
    }
    context |= {"title": _("Dashboard"), "notices": notices_for(user), "stock": counts.values(), "days": days}
    context["is_empty"] = not any(each["count"] for each in counts.values())
    if "enquiry" in counts:
        context["enquiries"] = enquiries[:LATEST_ENQUIRIES]
    if user.has_perm("recommender.view_scenario"):
        only_places = counts.get("place", {}).get("count") and not counts.get("listing", {}).get("count")
        catalog = (
            asked["catalog"] if asked.get("catalog") in catalogs.registered else "places" if only_places else "listings"
        )
        running = Experiment.objects.filter(scenario__catalog=catalog, ended_at=None)
        context |= {
            "catalog": catalog,
            "catalogs": sorted(catalogs.registered),
            "periods": PERIODS,
            "summary": charts.summary(catalog, days),
            "tests": [experiments.results_of(test) for test in running.select_related("scenario", "challenger")],
        }
    return context
