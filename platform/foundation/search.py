"""The search parameters that every catalog has. Pages, the API and recommendations all filter through them."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

import django_filters
from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db.models import Expression, F, FloatField, Q, QuerySet, Value
from django.db.models.functions import ASin, Cos, Least, Radians, Sin, Sqrt
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext_lazy as _

from foundation.geography import EARTH_RADIUS_KM, box_around
from foundation.named_values import named_in
from foundation.words import query_for

MOST_VALUES = 50
encodable = RegexValidator("[\ud800-\udfff]", _("This is not valid Unicode text."), inverse_match=True)


class TextField(forms.CharField):
    default_validators = [encodable]

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=200, **options)


class TextsField(forms.Field):
    """One text or several: a repeated parameter in a URL, a list in JSON."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> list[str]:
        if len(value or []) > MOST_VALUES:
            raise ValidationError(_("Give at most %d values.") % MOST_VALUES)
        return [text for text in map(TextField(required=False).clean, value or []) if text]


class CoordinatesField(forms.CharField):
    """Numbers between commas, each within plus or minus its limit."""

    limits: ClassVar[tuple[int, ...]]

    def clean(self, value: Any) -> tuple[float, ...] | None:
        if not (text := super().clean(value)):
            return None
        try:
            numbers = tuple(map(float, text.split(",")))
            if all(abs(number) <= limit for number, limit in zip(numbers, self.limits, strict=True)):
                return numbers
        except ValueError:
            pass
        raise ValidationError(self.error_messages["invalid"])


class PositionField(CoordinatesField):
    limits = (90, 180)
    default_error_messages = {"invalid": _("Give latitude,longitude in degrees, such as 48.86,2.35.")}


class BoxField(CoordinatesField):
    limits = (180, 90, 180, 90)
    default_error_messages = {"invalid": _("Give west,south,east,north in degrees, such as 2.3,48.8,2.4,48.9.")}

    def clean(self, value: Any) -> tuple[float, ...] | None:
        box = super().clean(value)
        if box and box[1] > box[3]:
            raise ValidationError(self.error_messages["invalid"])
        return box


class AmountField(forms.FloatField):
    def __init__(self, max_value: float = 1e14, **options: Any) -> None:
        super().__init__(min_value=0, max_value=max_value, **options)


class Text(django_filters.CharFilter):
    field_class = TextField


class Texts(django_filters.CharFilter):
    field_class = TextsField


class Amount(django_filters.NumberFilter):
    field_class = AmountField


class Position(django_filters.CharFilter):
    field_class = PositionField


class Box(django_filters.CharFilter):
    field_class = BoxField


class SearchForm(forms.Form):
    sorts_needing: dict[str, str]

    def clean(self) -> None:
        values = self.cleaned_data
        if values.get("radius") is not None and not values.get("near") and "near" not in self.errors:
            self.add_error("radius", _("A radius needs a centre: give near=latitude,longitude."))
        needed = self.sorts_needing.get(values.get("sort", ""))
        if needed and not values.get(needed) and needed not in self.errors:
            self.add_error("sort", _("This order needs the parameter %s.") % needed)
        for name in [name for name in values if name.startswith("min_")]:
            least, most = values[name], values.get(name.replace("min_", "max_"))
            if least is not None and most is not None and least > most:
                self.add_error(name, _("The minimum is above the maximum."))


class CatalogFilter(django_filters.FilterSet):
    """Takes a URL's parameters, or a dict of JSON values, in which an unknown name is an error.

    The queryset defaults to what is live. It is ordered only by `sort`, and empty when a value is invalid.
    """

    catalog: ClassVar[str]
    # The columns that hold the position which visitors may know.
    latitude: ClassVar[str] = "latitude"
    longitude: ClassVar[str] = "longitude"
    # For each value of `sort`, its label and its arguments to order_by.
    sorts: ClassVar[dict[str, tuple[Any, list[Any]]]]
    # Sorts that mean something only along with a parameter.
    sorts_needing: ClassVar[dict[str, str]] = {"distance": "near"}

    q = Text(method="with_words", label=_("Search"), help_text=_("Words, in any case, with or without accents."))
    bbox = Box(method="inside", label=_("Map area"), help_text=_("west,south,east,north in degrees."))
    near = Position(method="around", label=_("Near"), help_text=_("latitude,longitude in degrees."))
    radius = Amount(method="read_elsewhere", max_value=20_000, label=_("Radius"), help_text=_("In km, around `near`."))

    def __init__(self, data: Mapping[str, Any] | None = None, queryset: Any = None, **options: Any) -> None:
        self.refused: dict[str, Any] = {}
        if not isinstance(data, QueryDict):
            data = self.as_parameters(data or {})
        super().__init__(data, self._meta.model.objects.live() if queryset is None else queryset, **options)

    @classmethod
    def get_filters(cls) -> dict[str, django_filters.Filter]:
        filters = super().get_filters()
        if hasattr(cls, "sorts"):
            filters["sort"] = django_filters.ChoiceFilter(
                field_name="sort",
                method="read_elsewhere",
                label=_("Sort by"),
                choices=[(name, label) for name, (label, _order) in cls.sorts.items()],
            )
        return filters

    def as_parameters(self, values: Mapping[str, Any]) -> MultiValueDict[str, str]:
        parameters: MultiValueDict[str, str] = MultiValueDict()
        for name, value in values.items():
            kind, items = self.base_filters.get(name), value if isinstance(value, list | tuple) else [value]
            if kind is None:
                self.refused[name] = _("Unknown filter. The filters are: %s.") % ", ".join(self.base_filters)
            elif value is None:
                continue
            elif any(isinstance(item, bool | dict | list | None) for item in items):
                self.refused[name] = _("Give text or a number.")
            elif isinstance(kind, Position | Box):
                parameters[name] = ",".join(map(str, items))
            elif len(items) != 1 and not isinstance(kind, Texts):
                self.refused[name] = _("Give one value.")
            else:
                parameters.setlist(name, [str(item) for item in items])
        return parameters

    def get_form_class(self) -> type[forms.Form]:
        return type("Form", (SearchForm, super().get_form_class()), {"sorts_needing": self.sorts_needing})

    @property
    def errors(self) -> Any:
        errors = self.form.errors
        errors.update({name: self.form.error_class([cause]) for name, cause in self.refused.items()})
        return errors

    def is_valid(self) -> bool:
        return not self.errors

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        if self.errors:
            return queryset.none()
        queryset = super().filter_queryset(queryset)
        sort = self.form.cleaned_data["sort"]
        return queryset.order_by(*self.sorts[sort][1]) if sort else queryset

    def read_elsewhere(self, queryset: QuerySet, name: str, value: Any) -> QuerySet:
        return queryset

    def with_words(self, queryset: QuerySet, name: str, text: str) -> QuerySet:
        if not (query := query_for(text)):
            return queryset.none()
        matches = Q(words=query)
        for having, rest in named_in(text, self.catalog, queryset.model):
            matches |= having & Q(words=others) if (others := query_for(rest)) else having
        return queryset.filter(matches)

    def inside(self, queryset: QuerySet, name: str, box: tuple[float, ...]) -> QuerySet:
        west, south, east, north = box
        from_west, to_east = Q((f"{self.longitude}__gte", west)), Q((f"{self.longitude}__lte", east))
        across = from_west & to_east if west <= east else from_west | to_east
        return queryset.filter(across, Q((f"{self.latitude}__range", (south, north))))

    def around(self, queryset: QuerySet, name: str, centre: tuple[float, float]) -> QuerySet:
        """Gives each row `km`, its straight-line distance from the centre."""
        queryset = queryset.annotate(km=self.km_from(*centre))
        if (radius := self.form.cleaned_data["radius"]) is None:
            return queryset
        return self.inside(queryset, name, box_around(*centre, radius)).filter(km__lte=radius)

    @classmethod
    def km_from(cls, latitude: float, longitude: float) -> Expression:
        north = Sin(Radians(F(cls.latitude) - latitude) / 2.0)
        east = Sin(Radians(F(cls.longitude) - longitude) / 2.0)
        squared = north**2.0 + east**2.0 * Cos(Radians(cls.latitude)) * math.cos(math.radians(latitude))
        # LEAST skips nulls, so the last term keeps an unknown position unknown.
        half_angle = ASin(Least(Sqrt(squared), Value(1.0)), output_field=FloatField())
        return half_angle * (2 * EARTH_RADIUS_KM) + F(cls.latitude) * 0.0
