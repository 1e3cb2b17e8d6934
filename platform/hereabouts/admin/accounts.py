from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import display
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(auth.UserAdmin, ModelAdmin):
    form, add_form, change_password_form = UserChangeForm, UserCreationForm, AdminPasswordChangeForm
    list_display = ["username", "email", "roles", "is_active", "last_login"]
    list_filter = ["groups", "is_superuser", "is_active"]
    filter_horizontal = ["user_permissions"]
    readonly_fields = ["last_login"]
    add_fieldsets = [(None, {"fields": ["username", "email", "groups", "password1", "password2"]})]
    fieldsets = [
        (None, {"fields": ["username", "email", ("first_name", "last_name"), "password", "last_login"]}),
        (_("Access"), {"fields": ["is_active", "is_staff", "is_superuser", "groups"]}),
        (_("Further permissions"), {"fields": ["user_permissions"], "classes": ["collapse"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            return forms.ModelMultipleChoiceField(
                Group.objects.order_by("name"),
                label=_("Groups"),
                required=False,
                widget=UnfoldAdminCheckboxSelectMultipleWidget,
            )
        if db_field.name == "email":
            kwargs["help_text"] = _("An agent sees the listings and enquiries that carry this address.")
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        # Visitors have no accounts, so a new one is always for the admin.
        obj.is_staff = obj.is_staff or not change
        super().save_model(request, obj, form, change)

    @display(description=_("role"))
    def roles(self, user: User) -> str:
        return str(_("Administrator")) if user.is_superuser else ", ".join(map(str, user.groups.all())) or "–"


@admin.register(Group)
class GroupAdmin(auth.GroupAdmin, ModelAdmin):
    pass
