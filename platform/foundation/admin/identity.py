from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminColorInputWidget, UnfoldAdminFileFieldWidget, UnfoldBooleanWidget

from foundation.admin.permissions import NeverAdded
from foundation.models import Image, SiteIdentity


class IdentityForm(forms.ModelForm):
    new_logo = forms.FileField(label=_("New logo"), required=False, widget=UnfoldAdminFileFieldWidget)
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False, widget=UnfoldBooleanWidget)

    class Meta:
        widgets = {"colour": UnfoldAdminColorInputWidget}

    def clean_new_logo(self) -> Image | None:
        upload = self.cleaned_data["new_logo"]
        return Image.store(upload, longest_side=600) if upload else None

    def save(self, commit: bool = True) -> Any:
        if self.cleaned_data["new_logo"] or self.cleaned_data["remove_logo"]:
            self.instance.logo = self.cleaned_data["new_logo"]
        return super().save(commit)


@admin.register(SiteIdentity)
class IdentityAdmin(NeverAdded, ModelAdmin):
    form = IdentityForm
    readonly_fields = ["current_logo"]
    fieldsets = [
        (None, {"fields": ["name", "tagline", "contact_email", "area_unit", "currency"]}),
        (_("Look"), {"fields": ["colour", "current_logo", "new_logo", "remove_logo"]}),
    ]

    @admin.display(description=_("Logo"))
    def current_logo(self, identity: SiteIdentity) -> str:
        if not identity.logo:
            return "–"
        return format_html('<img src="{}" alt="" width="160">', identity.logo.get_absolute_url())

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:foundation_siteidentity_change", SiteIdentity.objects.get_or_create()[0].pk)

    def response_change(self, request: HttpRequest, obj: SiteIdentity) -> HttpResponse:
        self.message_user(request, _("Saved. The site shows it now."))
        return redirect(request.path)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
