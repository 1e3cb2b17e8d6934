from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import display

from foundation.admin.permissions import NeverAdded
from foundation.imports.targets import all_targets
from foundation.models import Attribute

SAMPLE = 2000


@admin.register(Attribute)
class AttributeAdmin(NeverAdded, ModelAdmin):
    """An attribute comes with the first record that has it."""

    list_display = ["name", "catalog", "examples", "label", "public", "used_by_models"]
    list_editable = ["label", "public", "used_by_models"]
    list_filter = ["catalog", "public", "used_by_models"]
    list_before_template = "admin/console/attributes.html"
    search_fields = ["name", "label"]
    readonly_fields = ["catalog", "name"]
    fields = ["catalog", "name", "label", "public", "used_by_models"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Records would keep its values, and models would use them again."""
        return False

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listed = super().get_changelist_instance(request)
        targets = all_targets()
        for catalog in {attribute.catalog for attribute in listed.result_list} & targets.keys():
            newest = targets[catalog].model._default_manager.order_by("-pk").values_list("attributes", flat=True)
            sample = list(newest[:SAMPLE])
            for attribute in listed.result_list:
                if attribute.catalog == catalog:
                    attribute.values = [values[attribute.name] for values in sample if attribute.name in values]
        return listed

    @display(description=_("examples"))
    def examples(self, attribute: Attribute) -> str:
        """So that nobody publishes a column of phone numbers by its name alone."""
        distinct = dict.fromkeys(str(value)[:30] for value in getattr(attribute, "values", []))
        return " · ".join(list(distinct)[:3]) or "–"
