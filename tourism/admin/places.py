from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import UnfoldAdminTextInputWidget

from foundation.admin.record_forms import RecordForm
from foundation.admin.records import PHOTOS, POSITION, Lacking, OfferedAdmin
from tourism.models import Place
from tourism.ontology import store


class PlaceForm(RecordForm):
    class Meta:
        widgets = {"opening_hours": UnfoldAdminTextInputWidget}

    def clean_opening_hours(self) -> str:
        """A feed's unreadable hours count as unknown, and need not block another edit."""
        from opening_hours import validate

        hours = self.cleaned_data["opening_hours"]
        if hours and hours != self.instance.opening_hours and not validate(hours):
            raise ValidationError(_("These hours cannot be read. Write them like Mo-Fr 09:00-18:00; Sa 10:00-13:00."))
        return hours


class Interest(admin.SimpleListFilter):
    title = _("interest")
    parameter_name = "interest"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(node.name, node.interest) for node in store.current().interests]

    def queryset(self, request: HttpRequest, places: QuerySet[Place]) -> QuerySet[Place]:
        name = self.value()
        return places.filter(store.in_classes(name)) if name and name in store.current().nodes else places


@admin.register(Place)
class PlaceAdmin(OfferedAdmin):
    form = PlaceForm
    list_display = ["name", "photo", "state", "place_class", "address", "key"]
    list_filter = ["status", Lacking, Interest]
    search_help_text = _("Words or an id")
    fieldsets = [
        (None, {"fields": ["name", "status", "categories", "place_class", "description", "opening_hours", "website"]}),
        (_("Where"), {"fields": ["address", *POSITION]}),
        PHOTOS,
        (_("Other facts"), {"fields": ["attributes"]}),
        (_("More"), {"fields": ["expires_at", "key", "origin", "translations"], "classes": ["collapse"]}),
    ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), "place_class"]

    @display(description=_("class"))
    def place_class(self, place: Place) -> str:
        return store.class_of(place.categories).label
