from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import UnfoldAdminEmailInputWidget

from foundation import formats, site
from foundation.admin.record_forms import RecordForm
from foundation.admin.records import PHOTOS, POSITION, Lacking, OfferedAdmin, RecordAdmin
from foundation.imports.edits import set_by_hand, set_status
from listings import agents
from listings.models import Home, Listing, Sale

FACTS = (
    _("The home"),
    {
        "fields": [
            "property_type",
            ("area", "lot_area"),
            ("bedrooms", "bathrooms"),
            ("floors", "year_built"),
            *("energy_class", "amenities", "attributes"),
        ]
    },
)
ADDRESS = ["address", "neighbourhood", ("postcode", "city")]


class HomeForm(RecordForm):
    class Meta:
        help_texts = {"currency": _("A code such as EUR.")}

    def clean_currency(self) -> str:
        code = self.cleaned_data["currency"].upper()
        if code and not (len(code) == 3 and code.isascii() and code.isalpha()):
            raise ValidationError(_("Give a code such as EUR."))
        return code

    def clean_price(self) -> Any:
        if self.cleaned_data["price"] == 0:
            raise ValidationError(_("Leave an unknown price empty."))
        return self.cleaned_data["price"]


class AgentForm(forms.Form):
    agent_email = forms.EmailField(
        label=_("Agent's e-mail"), max_length=254, required=False, widget=UnfoldAdminEmailInputWidget
    )


class HomeAdmin(RecordAdmin):
    form = HomeForm

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"currency": site.identity().currency}

    @display(description=_("home"), ordering="title")
    def name(self, home: Home) -> str:
        return home.title or home.address or home.key

    @display(description=_("price"), ordering="price")
    def amount(self, home: Home) -> str:
        return formats.money(home.price, home.currency) or "–"

    @display(description=_("area"), ordering="area")
    def size(self, home: Home) -> str:
        return formats.area(home.area) or "–"

    @display(description=_("where"))
    def where(self, home: Home) -> str:
        return ", ".join(filter(None, [home.neighbourhood, home.city])) or home.postcode or "–"


@admin.register(Listing)
class ListingAdmin(HomeAdmin, OfferedAdmin):
    list_display = ["name", "photo", "state", "offer", "amount", "size", "where", "agent_email", "key"]
    list_filter = ["status", "offer", Lacking, "hide_address"]
    list_before_template = "admin/console/own_rows.html"
    search_help_text = _("Words, an id or an agent's e-mail")
    actions = ["publish", "withdraw", "mark_sold", "assign", "hide_addresses", "show_addresses", *RecordAdmin.actions]
    fieldsets = [
        (None, {"fields": ["title", ("offer", "status"), ("price", "currency"), "description", "agent_email"]}),
        PHOTOS,
        (_("Where"), {"fields": [*ADDRESS, *POSITION, "hide_address"]}),
        FACTS,
        (_("More"), {"fields": ["listed_at", "expires_at", "key", "origin", "translations"], "classes": ["collapse"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Listing]:
        return agents.own(super().get_queryset(request), request.user)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        # By choosing an id, an agent could take the place of a listing that a feed is about to send.
        theirs = [] if agents.sees_everything(request.user) else ["agent_email", "key"]
        return [*super().get_readonly_fields(request, obj), *theirs]

    def has_add_permission(self, request: Any) -> bool:
        return super().has_add_permission(request) and bool(request.user.email or agents.sees_everything(request.user))

    def has_assign_permission(self, request: HttpRequest) -> bool:
        return self.has_change_permission(request) and agents.sees_everything(request.user)

    def exact_matches(self, term: str) -> Q:
        return Q(key=term) | Q(agent_email__iexact=term)

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        if not change:
            obj.listed_at = obj.listed_at or timezone.now()
            if not agents.sees_everything(request.user):
                obj.agent_email = request.user.email
        super().save_model(request, obj, form, change)

    @admin.action(description=_("Mark as sold or let"), permissions=["change"])
    def mark_sold(self, request: HttpRequest, listings: QuerySet[Listing]) -> None:
        self.report(request, set_status(listings, Listing.Status.SOLD), _("Marked as sold or let: %s."))

    @admin.action(description=_("Assign to an agent…"), permissions=["assign"])
    def assign(self, request: HttpRequest, listings: QuerySet[Listing]) -> HttpResponse | None:
        form = AgentForm(request.POST if "confirmed" in request.POST else None)
        if not form.is_valid():
            note = _("New enquiries go to this address or, if it is empty, to the site's own.")
            return self.confirm(request, listings, _("Assign"), note, form)
        self.report(request, set_by_hand(listings, "agent_email", form.cleaned_data["agent_email"]), _("Assigned: %s."))
        return None

    @admin.action(description=_("Hide the exact address"), permissions=["change"])
    def hide_addresses(self, request: HttpRequest, listings: QuerySet[Listing]) -> None:
        self.report(request, set_by_hand(listings, "hide_address", True), _("Address hidden: %s."))

    @admin.action(description=_("Show the exact address"), permissions=["change"])
    def show_addresses(self, request: HttpRequest, listings: QuerySet[Listing]) -> None:
        self.report(request, set_by_hand(listings, "hide_address", False), _("Address shown: %s."))


@admin.register(Sale)
class SaleAdmin(HomeAdmin):
    list_display = ["name", "sold_at", "amount", "size", "where", "key"]
    list_filter = ["sold_at", "offer", Lacking]
    search_fields = ["key__exact", "address", "postcode__iexact", "neighbourhood", "city"]
    search_help_text = _("An address, a town or an id")
    fieldsets = [
        (None, {"fields": [("price", "currency"), ("sold_at", "offer"), "title", "description"]}),
        (_("Where"), {"fields": [*ADDRESS, *POSITION]}),
        FACTS,
        PHOTOS,
        (_("More"), {"fields": ["key", "origin"], "classes": ["collapse"]}),
    ]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "price":
            kwargs["required"] = True
        return super().formfield_for_dbfield(db_field, request, **kwargs)
