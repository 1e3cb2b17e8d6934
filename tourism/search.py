from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import BooleanField, Case, Func, Q, QuerySet, When
from django.utils.translation import gettext_lazy as _

from foundation.search import CatalogFilter, Texts, TextsField
from foundation.words import Folded, Words, query_for
from tourism.models import Place
from tourism.ontology import store


class ClassesField(TextsField):
    def validate(self, names: list[str]) -> None:
        for name in names:
            if name not in store.current().nodes:
                raise ValidationError(_("%s is not a class of the ontology.") % name)


class Classes(Texts):
    field_class = ClassesField


class PlaceFilter(CatalogFilter):
    catalog = "places"
    sorts = {
        "sights": (_("Sights first"), ["-interest", "name", "id"]),
        "name": (_("Name"), ["name", "id"]),
        "newest": (_("Newest"), ["-id"]),
        "distance": (_("Nearest"), ["km", "id"]),
    }

    place_class = Classes(method="in_classes", label=_("Class"), help_text=_("Any of these, or a class below one."))
    category = Texts("categories", "overlap", label=_("Category"), help_text=_("Any of these, as the source has it."))

    class Meta:
        model = Place
        fields: list[str] = []

    def in_classes(self, queryset: QuerySet, name: str, classes: list[str]) -> QuerySet:
        return queryset.filter(store.in_classes(*classes))

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        if self.form.cleaned_data.get("sort") == "sights":
            queryset = queryset.alias(interest=self.interest())
        return super().filter_queryset(queryset)

    def interest(self) -> Any:
        """A place named as searched for comes first, then sights, then places of which more is known."""
        signs: list[tuple[Any, int]] = [
            (store.in_classes("CulturalSite", "NaturalHeritage"), 8),
            (store.in_classes("Museum", "ParkAndGarden", "RemarkableBuilding"), 3),
            (~Q(photos=[]), 4),
            (~Q(description=""), 2),
            (~Q(website=""), 1),
            (~Q(opening_hours=""), 1),
        ]
        if query := query_for(self.form.cleaned_data.get("q", "")):
            named = Func(Words(Folded("name")), query, function="ts_match_vq", output_field=BooleanField())
            signs.append((named, 20))
        return sum(Case(When(sign, then=points), default=0) for sign, points in signs)
