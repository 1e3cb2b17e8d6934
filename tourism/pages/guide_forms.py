from typing import Any, Self
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from tourism.models import Traveller
from tourism.ontology import store
from tourism.receso.outlook import SIGHTS
from tourism.receso.wishes import LIKED
from tourism.suggestions import DECIMALS

WEATHER_LABELS = {"cloudless": _("Dry"), "rainy": _("Rain"), "snowy": _("Snow")}
SURPRISES = {"0": _("None"), "0.5": _("Some"), "1": _("Plenty")}


class PositionForm(forms.Form):
    latitude = forms.FloatField(min_value=-90, max_value=90, required=False, widget=forms.HiddenInput)
    longitude = forms.FloatField(min_value=-180, max_value=180, required=False, widget=forms.HiddenInput)

    def position(self) -> tuple[float, float] | None:
        self.is_valid()
        latitude, longitude = self.cleaned_data.get("latitude"), self.cleaned_data.get("longitude")
        if latitude is None or longitude is None:
            return None
        return round(latitude, DECIMALS), round(longitude, DECIMALS)


class GuideForm(PositionForm):
    """A wrong value, as in an old link, is named beside its field, and the others still count."""

    interest = forms.MultipleChoiceField(
        label=_("What do you like?"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    transport = forms.ChoiceField(label=_("Going"), choices=Traveller.Transport.choices)
    surprise = forms.ChoiceField(label=_("Surprise"), choices=SURPRISES.items())
    weather = forms.ChoiceField(label=_("Weather"), required=False, choices=[("", _("Auto")), *WEATHER_LABELS.items()])

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        places, chosen = store.place_counts(), data.getlist("interest")
        offered = [node for node in store.current().interests if places[node.name] or node.name in chosen]
        offered.sort(key=lambda node: (node.kind not in SIGHTS, -places[node.name]))
        self.fields["interest"].choices = [(node.name, node.interest) for node in offered]  # type: ignore[attr-defined]

    @classmethod
    def for_visitor(cls, given: QueryDict, traveller: Traveller) -> Self:
        """What is not given is as the visitor last left it."""
        data = given.copy()
        # A sent form always has a transport, so there a missing interest means none.
        if "transport" not in data and "interest" not in data:
            offered = [node.name for node in store.current().interests]
            data.setlist("interest", [name for name in offered if traveller.interests.get(name, 0) >= LIKED])
        data.setdefault("transport", traveller.transport or Traveller.Transport.WALKING)
        data.setdefault("surprise", min(SURPRISES, key=lambda level: abs(float(level) - traveller.surprise)))
        form = cls(data)
        form.is_valid()
        return form

    def wishes(self) -> dict[str, Any]:
        return {
            "interests": dict.fromkeys(self.cleaned_data.get("interest", []), 1.0),
            "transport": self.cleaned_data.get("transport", Traveller.Transport.WALKING),
            "surprise": float(self.cleaned_data.get("surprise", 0.5)),
        }

    def as_query(self) -> str:
        latitude, longitude = self.position() or (None, None)
        values = self.cleaned_data | {"latitude": latitude, "longitude": longitude}
        return urlencode({name: value for name, value in values.items() if value not in (None, "")}, doseq=True)
