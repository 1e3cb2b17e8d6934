"""The form of a listing, a sale or a place."""

from collections.abc import Mapping
from typing import Any

import orjson
from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextInputWidget

from foundation.admin.fields import GalleryWidget, PairsField, UploadsField
from foundation.imports import attributes
from foundation.imports.columns import POINT, WEB_ADDRESS, Translations
from foundation.imports.reports import Ambiguous
from foundation.imports.targets import target_of
from foundation.models import Attribute


def written(value: Any) -> str:
    """As a one-line input gives it back."""
    return " ".join(value.split()) if isinstance(value, str) else orjson.dumps(value).decode()


class AttributesField(PairsField):
    def rows(self, stored: Mapping[str, Any]) -> list[tuple[str, str]]:
        return [(name, written(value)) for name, value in sorted(stored.items()) if value is not None]


class RecordForm(forms.ModelForm):
    photos = forms.Field(label=_("Photos"), required=False, widget=GalleryWidget)
    uploads = UploadsField(
        label=_("Add photos"),
        required=False,
        help_text=_("Each is resized, and loses its camera's data, such as its position."),
    )
    photo_address = forms.RegexField(
        r"^https?://\S+\Z",
        label=_("Or a photo's web address"),
        required=False,
        strip=True,
        max_length=1000,
        widget=UnfoldAdminTextInputWidget,
        error_messages={"invalid": _("Give an address that starts with https://.")},
    )
    attributes = AttributesField(
        label=_("Attributes"),
        required=False,
        help_text=_("Any other facts. Empty a value to remove it. A new name stays private until it is published."),
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if "key" in self.fields:
            self.fields["key"].required = False
            self.fields["key"].help_text = _("The id in files and in the API. Left empty, one is made up.")
        if "attributes" in self.fields:
            known = Attribute.objects.filter(catalog=target_of(type(self.instance)).name)
            self.fields["attributes"].widget.suggestions = known.values_list("name", flat=True)

    def clean_translations(self) -> dict[str, Any]:
        try:
            return Translations("translations").read(self.cleaned_data["translations"] or {}, POINT) or {}
        except ValueError:
            raise ValidationError(_('Give texts by language, such as {"fr": {"description": "…"}}.')) from None

    def clean_attributes(self) -> dict[str, Any]:
        stored, values = self.instance.attributes, {}
        for name, text in self.cleaned_data["attributes"]:
            if name in values:
                raise ValidationError(_("“%s” is given twice.") % name)
            try:
                untouched = name in stored and written(stored[name]) == text
                values[name[:200]] = stored[name] if untouched else attributes.checked(attributes.from_cell(text, "."))
            except (ValueError, Ambiguous) as cause:
                raise ValidationError(f"{name}: {cause}") from None
        return {name: value for name, value in values.items() if value is not None}

    def clean_photos(self) -> list[str]:
        for address in (addresses := self.cleaned_data["photos"]):
            if address not in self.instance.photos and not (WEB_ADDRESS.fullmatch(address) and len(address) <= 1000):
                raise ValidationError(_("“%s” is not a web address.") % address)
        return addresses

    def clean(self) -> None:
        super().clean()
        values = self.cleaned_data
        if "photos" in values:
            added = [*values.get("uploads", []), values.get("photo_address")]
            values["photos"] = list(dict.fromkeys(filter(None, values["photos"] + added)))
            # A browser empties its file inputs when the form comes back with an error.
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data.setlist("photos", values["photos"])
        missing = [name for name in ("latitude", "longitude") if values.get(name, 0) is None]
        if len(missing) == 1:
            self.add_error(missing[0], _("A position needs both a latitude and a longitude."))
