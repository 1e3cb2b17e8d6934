"""The forms of a source, an upload and its mapping."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from foundation.imports.files import MEGABYTE, encoding_named
from foundation.imports.options import ATTRIBUTE, IGNORE, Options
from foundation.imports.targets import all_targets
from foundation.models import ImportRun
from foundation.models.imports import COMPLETE_HELP

MAX_UPLOAD = 200 * MEGABYTE
COMPLETE = format_lazy("{} {}", COMPLETE_HELP, _("Past sales are deleted instead, once you confirm it."))


def catalog_field() -> forms.ChoiceField:
    def choices() -> list[tuple[str, Any]]:
        return [(name, target.model._meta.verbose_name_plural) for name, target in sorted(all_targets().items())]

    return forms.ChoiceField(label=_("Catalog"), choices=choices, widget=widgets.UnfoldAdminSelectWidget)


class CatalogForm(forms.ModelForm):
    allowed: set[str] = set()
    """The catalogs that the user may change."""

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if catalog := given.get("catalog") or self.instance.catalog:
            if catalog not in self.allowed:
                raise forms.ValidationError(_("You may not change this catalog."))
            if given.get("source") and given["source"].catalog != catalog:
                self.add_error("source", _("This source belongs to another catalog."))
        return super().clean() or given


class SourceForm(CatalogForm):
    catalog = catalog_field()

    class Meta:
        # The admin names the model. With it here, Django would also build the fields without the admin's options.
        fields = ["catalog", "name", "url", "every_hours", "complete"]
        help_texts = {"complete": COMPLETE}


class UploadForm(CatalogForm):
    catalog = catalog_field()
    file = forms.FileField(
        label=_("File"),
        widget=widgets.UnfoldAdminFileFieldWidget,
        help_text=_("You will see a preview before anything changes."),
    )

    class Meta:
        model = ImportRun
        fields = ["catalog", "file", "source", "complete"]
        help_texts = {
            "source": _("A source keeps its mapping for next time, and its ids apart from others'."),
            "complete": COMPLETE,
        }

    def clean_file(self) -> UploadedFile:
        file = self.cleaned_data["file"]
        if file.size > MAX_UPLOAD:
            limit = {"size": MAX_UPLOAD // MEGABYTE}
            raise forms.ValidationError(_("The limit is %(size)d MB. Gzip the file, or use the command line.") % limit)
        return file


class MappingForm(forms.Form):
    """The command line's options, with a choice and a unit for each header of the preview."""

    decimal = forms.ChoiceField(
        label=_("Decimals (--decimal)"),
        choices=[("", _("As the file shows")), ("point", _("Point: 1,234.5")), ("comma", _("Comma: 1.234,5"))],
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
    )
    dates = forms.ChoiceField(
        label=_("Dates (--dates)"),
        choices=[("", _("As the file shows")), ("dmy", _("Day first: 31/12")), ("mdy", _("Month first: 12/31"))],
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
    )
    encoding = forms.CharField(
        label=_("Encoding (--encoding)"),
        required=False,
        widget=widgets.UnfoldAdminTextInputWidget,
        help_text=_("Only if it is not UTF-8, UTF-16 or Windows-1252."),
    )
    defaults = forms.CharField(
        label=_("Values for rows that have none (--set)"),
        required=False,
        widget=widgets.UnfoldAdminTextInputWidget,
        help_text=_("Such as: offer=rent; currency=EUR"),
    )

    def __init__(self, run: ImportRun, data: Any = None) -> None:
        self.saved, self.preview = Options(**run.options), run.findings.get("preview", [])
        defaults = "; ".join(f"{name}={value}" for name, value in self.saved.defaults.items())
        super().__init__(data, initial=asdict(self.saved) | {"defaults": defaults})
        columns = all_targets()[run.catalog].by_name
        uses = [(ATTRIBUTE, _("(an attribute)")), (IGNORE, _("(leave out)")), *((name, name) for name in columns)]
        for index, entry in enumerate(self.preview):
            label = {"aria-label": entry["header"]}
            self.fields[f"use{index}"] = forms.ChoiceField(
                choices=uses, initial=entry["use"], widget=widgets.UnfoldAdminSelectWidget(label)
            )
            if entry["use"] in ("price", "area", "lot_area"):
                hint = f"× {entry['factor']:g}" if entry["factor"] else "million" if entry["use"] == "price" else "sqft"
                self.fields[f"unit{index}"] = forms.CharField(
                    required=False,
                    initial=self.saved.units.get(entry["use"], ""),
                    widget=widgets.UnfoldAdminTextInputWidget(
                        {"aria-label": _("Unit"), "placeholder": hint if entry["factor"] else _("e.g. %s") % hint}
                    ),
                )

    def general(self) -> list[forms.BoundField]:
        return [self[name] for name in self.declared_fields]

    def by_header(self) -> list[dict[str, Any]]:
        return [
            entry | {name: self[f"{name}{index}"] for name in ("use", "unit") if f"{name}{index}" in self.fields}
            for index, entry in enumerate(self.preview)
        ]

    def clean_encoding(self) -> str:
        try:
            return encoding_named(self.cleaned_data["encoding"])
        except ValueError as cause:
            raise forms.ValidationError(str(cause)) from None

    def clean_defaults(self) -> dict[str, str]:
        pairs = [part.partition("=") for part in self.cleaned_data["defaults"].split(";") if part.strip()]
        if not all(value.strip() for _name, _sign, value in pairs):
            raise forms.ValidationError(_("Write each as column=value."))
        return {name.strip(): value.strip() for name, _sign, value in pairs}

    def options(self) -> dict[str, Any]:
        given, columns, units = self.cleaned_data, dict(self.saved.columns), dict(self.saved.units)
        for index, entry in enumerate(self.preview):
            use = given[f"use{index}"]
            if use != entry["use"]:
                columns[entry["header"]] = use
                units.pop(entry["use"], None)
            elif f"unit{index}" in given:
                units[use] = given[f"unit{index}"]
        units = {name: unit for name, unit in units.items() if unit}
        return asdict(Options(columns, units, **{name: given[name] for name in self.declared_fields}))
