from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from foundation.models import ApiKey, Partner, Scope


@admin.register(Partner)
class PartnerAdmin(ModelAdmin):
    list_display = ["name", "working_keys"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Partner]:
        return super().get_queryset(request).annotate(working=Count("keys", filter=Q(keys__revoked_at=None)))

    @admin.display(description=_("Working keys"), ordering="working")
    def working_keys(self, partner: Any) -> str:
        keys = reverse("admin:foundation_apikey_changelist", query={"partner__id__exact": partner.pk})
        return format_html('<a class="underline" href="{}">{}</a>', keys, partner.working)


class KeyForm(forms.ModelForm):
    scopes = forms.MultipleChoiceField(
        label=_("This key may"), choices=Scope, initial=Scope.values, widget=UnfoldAdminCheckboxSelectMultipleWidget
    )


@admin.register(ApiKey)
class KeyAdmin(ModelAdmin):
    form = KeyForm
    list_display = ["__str__", "partner", "works", "scope_names", "requests_per_minute", "created_at"]
    list_filter = ["partner"]
    list_select_related = ["partner"]
    search_fields = ["prefix", "partner__name"]
    ordering = ["-created_at"]
    actions = ["revoke"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["partner", "scopes", "requests_per_minute", *(["prefix", "created_at", "revoked_at"] if obj else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["partner", "prefix", "created_at", "revoked_at"] if obj else []

    @admin.display(description=_("Works"), boolean=True)
    def works(self, key: ApiKey) -> bool:
        return key.revoked_at is None

    @admin.display(description=_("Scopes"))
    def scope_names(self, key: ApiKey) -> str:
        return ", ".join(key.scopes)

    @admin.action(description=_("Revoke the selected keys"), permissions=["change"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        working = keys.filter(revoked_at=None)
        for key in working:
            self.log_change(request, key, str(_("Revoked.")))
        count = working.update(revoked_at=timezone.now())
        self.message_user(request, ngettext("%d key is revoked.", "%d keys are revoked.", count) % count)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=["scopes", "requests_per_minute"])
        else:
            obj.secret = obj.generate_secret()
            obj.save()

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        """The secret is in this one reply. A message would store it in a cookie or the session."""
        context = self.admin_site.each_context(request) | {"title": _("New API key"), "opts": self.opts, "key": obj}
        return TemplateResponse(request, "admin/new_api_key.html", context)
