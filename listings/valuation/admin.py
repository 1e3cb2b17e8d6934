import base64
import io
import json
from datetime import date
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import F, FloatField, QuerySet
from django.db.models.functions import Cast
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from foundation import formats, site
from foundation.admin.permissions import NeverAdded
from foundation.imports.pipeline import UNNAMED_SOURCE
from foundation.models import Attribute
from listings import agents
from listings.models import Listing, ListingEstimate, PriceModel, PriceSettings
from listings.valuation import comparables, wording
from listings.valuation.estimates import Question, value
from listings.valuation.live import LiveMarket, markets_for, markets_of
from listings.valuation.markets import SUBJECT
from listings.valuation.pages import presented
from recommender import subjects


def source_label(name: str) -> str:
    basis, _colon, source = name.partition(":")
    if source == UNNAMED_SOURCE:
        source = str(_("files imported without a source name"))
    return f"{_('Sales') if basis == 'sales' else _('Listings')}: {source or _('entered by hand')}"


class SettingsForm(forms.ModelForm):
    public_sources = forms.MultipleChoiceField(
        label=_("Public sources"),
        choices=lambda: [(name, source_label(name)) for name in comparables.source_names()],
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        required=False,
        help_text=_("Their comparables show an address and an exact position to everyone, as a land registry does."),
    )


@admin.register(PriceSettings)
class PriceSettingsAdmin(NeverAdded, ModelAdmin):
    form = SettingsForm
    fields = ["show_on_listings", "public_sources", "method"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:listings_pricesettings_change", PriceSettings.objects.get_or_create()[0].pk)

    def save_model(self, request: HttpRequest, obj: PriceSettings, form: forms.ModelForm, change: bool) -> None:
        obj.save()
        if "method" in form.changed_data:
            subjects.queue(SUBJECT)
            self.message_user(request, _("The new method takes over when its training run ends."))

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReportAdmin(NeverAdded, ModelAdmin):
    """Rows that only training writes. Each opens as a page of its own instead of a form."""

    report_template: str

    def report(self, request: Any, row: Any) -> dict[str, Any]:
        raise NotImplementedError

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (row := self.get_object(request, object_id)):
            raise Http404
        context = self.admin_site.each_context(request) | {"title": str(row), "opts": self.opts, "original": row}
        return render(request, self.report_template, context | self.report(request, row))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(PriceModel)
class AccuracyAdmin(ReportAdmin):
    report_template = "valuation/admin/accuracy.html"
    list_display = ["__str__", "live", "method", "markets", "created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[PriceModel]:
        return super().get_queryset(request).filter(subject=SUBJECT, complete=True)

    @admin.display(description=_("method"))
    def method(self, version: PriceModel) -> str:
        return str(PriceSettings.Method(version.details["method"]).label)

    @admin.display(description=_("markets"))
    def markets(self, version: PriceModel) -> str:
        return ", ".join(each.market.name for each in markets_of(version))

    def report(self, request: Any, row: PriceModel) -> dict[str, Any]:
        return {"reports": [accuracy_of(live) for live in markets_of(row)]}

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def accuracy_of(live: LiveMarket) -> dict[str, Any]:
    results = json.loads(live.part("report"))
    for band in results["bands"]:
        band["name"] = " – ".join(formats.money(round(band[end]), live.currency, short=True) for end in ("low", "high"))
    tables = [
        (_("All"), [results["overall"] | {"name": _("Newest prices")}]),
        (_("Price band"), results["bands"]),
        (_("Area"), results["areas"]),
    ]
    since = date.fromordinal(results["since"])
    return {"live": live, "since": since, "tables": tables, "plot": plot(results["points"], live.currency)}


def plot(points: list[list[float]], currency: str) -> str:
    """Estimates against prices, as a data address for an image."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullFormatter

    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.subplots()
    prices, estimates = zip(*points, strict=True)
    ends = [min(*prices, *estimates) / 1.1, max(*prices, *estimates) * 1.1]
    axes.fill_between(ends, [0.9 * end for end in ends], [1.1 * end for end in ends], color="0.88", linewidth=0)
    axes.scatter(prices, estimates, s=8, alpha=0.5, color=site.identity().colour, linewidths=0)
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends, xlabel=str(_("Price")), ylabel=str(_("Estimate")))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter(lambda amount, _place: formats.money(amount, currency, short=True))
        axis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(image := io.BytesIO(), format="png", dpi=160)
    return f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"


@admin.register(ListingEstimate)
class ListingEstimateAdmin(ReportAdmin):
    report_template = "valuation/admin/listing.html"
    list_display = ["listing", "asking_price", "estimate", "difference", "likely_range"]
    list_filter = ["listing__offer"]
    list_select_related = ["listing"]
    search_fields = ["=listing__key", "listing__title"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[ListingEstimate]:
        share = Cast("listing__price", FloatField()) / F("price")
        return (
            super()
            .get_queryset(request)
            .filter(listing__in=agents.own(Listing.objects.live(), request.user))
            .annotate(share=share)
        )

    @admin.display(description=_("asking price"), ordering="listing__price")
    def asking_price(self, row: ListingEstimate) -> str:
        return formats.money(row.listing.price, row.listing.currency)

    @admin.display(description=_("estimate"), ordering="price")
    def estimate(self, row: ListingEstimate) -> str | None:
        return formats.money(wording.significant(row.price), row.listing.currency) if row.price else None

    @admin.display(description=_("difference"), ordering="share")
    def difference(self, row: Any) -> str | None:
        return None if row.share is None else f"{row.share - 1:+.0%}"

    @admin.display(description=_("likely range"))
    def likely_range(self, row: ListingEstimate) -> str | None:
        ends = [formats.money(wording.significant(end), row.listing.currency) for end in (row.low, row.high) if end]
        return " – ".join(ends) or None

    def report(self, request: Any, row: ListingEstimate) -> dict[str, Any]:
        question = Question.about(row.listing)
        may_see = {
            "sales": request.user.has_perm("listings.view_sale"),
            "listings": agents.sees_everything(request.user),
        }
        exact = all(may_see[each.market.basis] for each in markets_for(question.offer, question.currency))
        labels = {attribute.name: str(attribute) for attribute in Attribute.objects.filter(catalog="listings")}
        return presented(question, value([question], exact=exact)[0], labels)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Deleting a listing deletes its estimate, and the admin asks here whether it may.
        return request.user.has_perm("listings.delete_listing")
