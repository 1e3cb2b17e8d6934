"""A catalog's search parameters as a form field."""

import json
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from foundation.admin.fields import PairsField
from foundation.search import Box, Position
from recommender.catalogs import Catalog


class ConditionsField(PairsField):
    def __init__(self, catalog: Catalog, **options: Any) -> None:
        options.setdefault("help_text", _("All must hold. Repeat a condition to give it several values."))
        super().__init__(**options)
        self.catalog = catalog
        self.parameters = {name: each for name, each in catalog.filterset.base_filters.items() if name != "sort"}
        self.widget.choices = []
        for name, parameter in self.parameters.items():
            values = [(value, str(label)) for value, label in parameter.extra.get("choices", [])]
            hint = parameter.extra.get("help_text") or ", ".join(value for value, _label in values)
            label = _("Has the words") if name == "q" else parameter.label
            self.widget.choices.append({"name": name, "label": label, "hint": hint, "options": json.dumps(values)})

    def rows(self, stored: Mapping[str, Any]) -> list[tuple[str, str]]:
        rows = []
        for name, value in stored.items():
            values = [str(each) for each in (value if isinstance(value, list) else [value]) if each is not None]
            if name in self.parameters:
                together = isinstance(self.parameters[name], Position | Box)
                rows += [(name, text) for text in ([",".join(values)] if together else values)]
        return rows

    def clean(self, value: Any) -> dict[str, Any]:
        grouped: dict[str, list[str]] = {}
        for name, text in super().clean(value):
            grouped.setdefault(name, []).append(text)
        filters = {name: texts if len(texts) > 1 else texts[0] for name, texts in grouped.items()}
        try:
            self.catalog.matching(filters)
        except ValidationError as error:
            causes = [f"{self.label_of(name)}: {' '.join(said)}" for name, said in error.message_dict.items()]
            raise ValidationError(causes) from None
        return filters

    def label_of(self, name: str) -> str:
        return next((str(choice["label"]) for choice in self.widget.choices if choice["name"] == name), name)

    def in_words(self, stored: Mapping[str, Any]) -> str:
        return " · ".join(f"{self.label_of(name)}: {text}" for name, text in self.rows(stored))
