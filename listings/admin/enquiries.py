from typing import Any
from urllib.parse import quote

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import linebreaksbr
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from unfold.admin import ModelAdmin
from unfold.decorators import display

from foundation.admin.permissions import NeverAdded
from listings import agents
from listings.enquiries import mail_problem
from listings.models import Enquiry


class Delivery(admin.SimpleListFilter):
    title = _("mail")
    parameter_name = "mail"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("waiting", _("Waiting")), ("sent", _("Mailed"))]

    def queryset(self, request: HttpRequest, enquiries: QuerySet[Enquiry]) -> QuerySet[Enquiry]:
        return enquiries.filter(mailed_at__isnull=self.value() == "waiting") if self.value() else enquiries


@admin.register(Enquiry)
class EnquiryAdmin(NeverAdded, ModelAdmin):
    list_display = ["name", "subject", "opening", "agent_email", "created_at", "delivery"]
    list_filter = [Delivery, "created_at"]
    list_before_template = "admin/console/own_rows.html"
    list_per_page = 25
    search_fields = ["name", "email", "subject", "agent_email"]
    show_full_result_count = False
    fields = readonly_fields = ["name", "reply", "phone", "about", "text", "created_at", "agent_email", "mail"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Enquiry]:
        return agents.own(super().get_queryset(request), request.user)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"problem": mail_problem()})

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @display(description=_("message"))
    def opening(self, enquiry: Enquiry) -> str:
        return Truncator(enquiry.message).chars(60)

    @display(description=_("mail"), label={"sent": "success", "waiting": "warning"})
    def delivery(self, enquiry: Enquiry) -> tuple[str, StrOrPromise]:
        return ("sent", _("Mailed")) if enquiry.mailed_at else ("waiting", _("Waiting"))

    @display(description=_("Mail"))
    def mail(self, enquiry: Enquiry) -> StrOrPromise:
        return _("Mailed") if enquiry.mailed_at else enquiry.error or mail_problem() or _("Waiting")

    @display(description=_("Message"))
    def text(self, enquiry: Enquiry) -> str:
        return linebreaksbr(enquiry.message)

    @display(description=_("E-mail"))
    def reply(self, enquiry: Enquiry) -> str:
        address = f"mailto:{quote(enquiry.email, safe='@')}?subject={quote(enquiry.subject)}"
        return format_html('<a class="link" href="{}">{}</a>', address, enquiry.email)

    @display(description=_("About"))
    def about(self, enquiry: Enquiry) -> str:
        if not enquiry.listing_id:
            return enquiry.subject
        address = reverse("admin:listings_listing_change", args=[enquiry.listing_id])
        return format_html('<a class="link" href="{}">{}</a>', address, enquiry.subject)
