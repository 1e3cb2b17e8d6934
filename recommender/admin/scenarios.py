from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import models
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin, StackedInline, TabularInline
from unfold.decorators import display
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextareaWidget

from recommender import catalogs, experiments, scenarios
from recommender.admin import inspector, items
from recommender.admin.conditions import ConditionsField
from recommender.models import Boost, Pin, Scenario

TESTS_SHOWN = 5


def matching(scenario: Scenario) -> QuerySet[Any]:
    """Empty if the filters have become invalid, as by deleting a class that they name."""
    return catalogs.registered[scenario.catalog].filterset(scenario.filters).qs


class ScenarioChoice(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        """A copy has the same title."""
        return obj.slug


class ScenarioForm(forms.ModelForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if "catalog" in self.fields:
            choices = [(name, name.capitalize()) for name in catalogs.registered]
            self.fields["catalog"] = forms.ChoiceField(
                label=_("Catalog"), choices=choices, widget=UnfoldAdminSelectWidget
            )
        if "method" in self.fields:
            catalog = catalogs.registered[self.instance.catalog]
            self.fields["method"] = forms.ChoiceField(
                label=_("Method"),
                choices=[(name, catalog.method(name).label) for name in catalog.method_paths],
                widget=UnfoldAdminSelectWidget,
                help_text=_(
                    "Blend is the default. Choosing an untrained method queues a run, and Blend serves meanwhile."
                ),
            )
            self.fields["filters"] = ConditionsField(catalog, label=_("Only items that match"), required=False)
            others = Scenario.objects.filter(catalog=catalog.name).exclude(pk=self.instance.pk)
            self.fields["challenger"] = ScenarioChoice(
                others, label=_("Variant B"), required=False, empty_label=_("No test"), widget=UnfoldAdminSelectWidget
            )

    def clean_slug(self) -> str:
        """The model's constraint is skipped once the catalog is read-only."""
        slug, catalog = self.cleaned_data["slug"], self.instance.catalog or self.data.get("catalog")
        if Scenario.objects.filter(catalog=catalog, slug=slug).exclude(pk=self.instance.pk).exists():
            raise ValidationError(_("Another scenario of this catalog has this name."))
        return slug

    def clean_challenger_share(self) -> int:
        if not 0 < self.cleaned_data["challenger_share"] < 100:
            raise ValidationError(_("Give a share from 1 to 99, so that both variants are shown."))
        return self.cleaned_data["challenger_share"]


class BoostInline(StackedInline):
    model = Boost
    extra = 0

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        formset = super().get_formset(request, obj, **kwargs)
        catalog = catalogs.registered[obj.catalog]
        formset.form.base_fields["filters"] = ConditionsField(catalog, label=_("Items that match"))
        return formset


class PinInline(TabularInline):
    model = Pin
    hide_title = True
    extra = 0
    fields = ["key", "position", "item"]
    readonly_fields = ["item"]
    verbose_name, verbose_name_plural = _("pinned item"), _("Pinned items, labelled as promoted")

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        return super().get_formset(request, obj, widgets={"key": items.item_input(obj.catalog)}, **kwargs)

    @display(description=_("item"))
    def item(self, pin: Pin) -> str:
        if not pin.pk:
            return "–"
        shown = matching(pin.scenario).filter(key=pin.key).first()
        return str(shown or _("Not shown: it is not live, or does not match the filters."))


@admin.register(Scenario)
class ScenarioAdmin(ModelAdmin):
    form = ScenarioForm
    formfield_overrides = {models.JSONField: {"widget": UnfoldAdminTextareaWidget({"rows": 3})}}
    list_display = ["title", "catalog", "slug", "method", "rules", "test", "inspect"]
    list_filter = ["catalog"]
    list_before_template = "admin/console/scenarios.html"
    list_select_related = ["challenger"]
    ordering = ["catalog", "id"]
    actions = ["copy"]
    inlines = [BoostInline, PinInline]
    change_form_outer_before_template = "admin/console/scenario.html"
    add_fieldsets = [(None, {"fields": ["catalog", "title", "slug"], "description": _("Its rules come next.")})]
    fieldsets = [
        (None, {"fields": ["title", ("catalog", "slug"), "method", "filters", "variety"]}),
        (
            _("A/B test"),
            {
                "fields": [("challenger", "challenger_share")],
                "description": _(
                    "Show another scenario in this one's place to a share of visitors. "
                    "To try a change, first make a copy from the list of scenarios."
                ),
            },
        ),
        (_("Advanced"), {"fields": ["options"], "classes": ["collapse"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Scenario]:
        counts = {"boost_count": Count("boosts", distinct=True), "pin_count": Count("pins", distinct=True)}
        return super().get_queryset(request).filter(catalog__in=catalogs.registered).annotate(**counts)

    def get_inlines(self, request: HttpRequest, obj: Scenario | None) -> Any:
        return self.inlines if obj else []

    def get_readonly_fields(self, request: HttpRequest, obj: Scenario | None = None) -> list[str]:
        return [] if not obj else ["catalog", "slug"] if obj.built_in else ["catalog"]

    def has_delete_permission(self, request: HttpRequest, obj: Scenario | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.built_in)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without a line for each day's counts."""
        _listed, *rest = super().get_deleted_objects(objs, request)
        return [f"{scenario} {scenario.slug}" for scenario in objs], *rest

    def response_add(self, request: HttpRequest, obj: Scenario, post_url_continue: str | None = None) -> HttpResponse:
        request.POST = request.POST.copy()  # type: ignore[assignment]
        request.POST["_continue"] = "yes"  # type: ignore[misc]
        return super().response_add(request, obj, post_url_continue)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if scenario := context["original"]:
            stored = Scenario.objects.get(pk=scenario.pk)  # a refused form has changed the instance
            tests = stored.experiments.select_related("challenger")[:TESTS_SHOWN]
            context["tests"] = [experiments.results_of(test) for test in tests]
            context["matching"] = matching(stored).count()
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        def for_readers(view: Any) -> Any:
            def checked(request: HttpRequest, **named: Any) -> HttpResponse:
                if not self.has_view_permission(request):
                    raise PermissionDenied
                return view(request, **named)

            return self.admin_site.admin_view(checked)

        return [
            path("inspector/", for_readers(inspector.page), name="recommender_scenario_inspector"),
            path("items/<slug:catalog>/", for_readers(items.suggestions), name="recommender_scenario_items"),
            *super().get_urls(),
        ]

    @display(description=_("rules"))
    def rules(self, scenario: Any) -> str:
        counts = [
            (_("Filters"), len(scenario.filters)),
            (_("Boosts"), scenario.boost_count),
            (_("Pins"), scenario.pin_count),
            (_("Variety"), scenario.variety),
        ]
        return " · ".join(f"{label}: {count:g}" for label, count in counts if count) or "–"

    @display(description=_("A/B test"))
    def test(self, scenario: Scenario) -> str:
        return f"{scenario.challenger.slug}, {scenario.challenger_share}%" if scenario.challenger else "–"

    @display(description=_("inspector"))
    def inspect(self, scenario: Scenario) -> str:
        address = reverse("admin:recommender_scenario_inspector", query={"scenario": scenario.pk})
        return format_html('<a class="link" href="{}">{}</a>', address, _("Try it"))

    @admin.action(description=_("Make a copy, to test as variant B"), permissions=["add"])
    def copy(self, request: HttpRequest, chosen: QuerySet[Scenario]) -> None:
        made = [scenarios.copy_of(scenario).slug for scenario in list(chosen)]
        messages.success(request, _("Made: %s.") % ", ".join(made))
