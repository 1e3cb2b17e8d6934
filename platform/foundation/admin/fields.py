"""Form fields that the admin's pages share."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.contrib.postgres.forms import SimpleArrayField
from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminFileFieldWidget, UnfoldAdminTextareaWidget

from foundation.models import Image

MOST_UPLOADS = 40


class ProjectWidget(forms.Widget):
    """Django's form renderer does not look in the project's own templates."""

    template_name: str

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        return mark_safe(render_to_string(self.template_name, self.get_context(name, value, attrs)))

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False


class LinesField(SimpleArrayField):
    """A list with one item a line, since items may hold commas."""

    def __init__(self, base_field: forms.Field, **options: Any) -> None:
        options["help_text"] = f"{options.get('help_text', '')} {_('One on each line.')}".strip()
        options["widget"] = UnfoldAdminTextareaWidget({"rows": 4})
        super().__init__(base_field, delimiter="\n", **options)

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str):
            value = [line.strip() for line in value.split("\n") if line.strip()]
        return super().to_python(value or [])


class PairsWidget(ProjectWidget):
    """Rows of a name and a value. There is always an empty one to fill in."""

    template_name = "admin/console/widgets/pairs.html"
    choices: list[dict[str, Any]] = []  # if names are fixed: each one's name, label, hint and values
    suggestions: Iterable[str] = ()  # if they are not

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        rows = [*(value or []), ("", "")]
        return super().get_context(name, None, attrs) | {
            "rows": rows,
            "choices": self.choices,
            "names": self.suggestions,
        }

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[tuple[str, str]]:
        pairs = zip(data.getlist(f"{name}-name"), data.getlist(f"{name}-value"), strict=False)
        return [(name.strip(), value.strip()) for name, value in pairs if value.strip()]


class PairsField(forms.Field):
    """A dict, edited as rows. Subclasses say how values are written and read."""

    widget = PairsWidget

    def rows(self, stored: Mapping[str, Any]) -> list[tuple[str, str]]:
        raise NotImplementedError

    def prepare_value(self, value: Any) -> Any:
        return self.rows(value) if isinstance(value, dict) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return sorted(self.rows(initial or {})) != sorted(data)

    def validate(self, value: list[tuple[str, str]]) -> None:
        super().validate(value)
        for name, text in value:
            if not name:
                raise ValidationError(_("The value “%s” has no name beside it.") % text)
            if "\x00" in name + text:
                raise ValidationError(_("Null characters are not allowed."))


class GalleryWidget(ProjectWidget):
    """A tick keeps a photo, and the order of the ticks is theirs."""

    template_name = "admin/console/widgets/gallery.html"

    def format_value(self, value: Any) -> Any:
        return value

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return list(data.getlist(name))


class UploadsWidget(UnfoldAdminFileFieldWidget):
    allow_multiple_selected = True

    def __init__(self) -> None:
        super().__init__({"accept": "image/jpeg,image/png,image/webp,image/gif,image/avif"})


class UploadsField(forms.Field):
    """Stores pictures, and cleans to their addresses."""

    widget = UploadsWidget

    def clean(self, uploads: Any) -> list[str]:
        if len(uploads or []) > MOST_UPLOADS:
            raise ValidationError(_("Add at most %d photos at a time.") % MOST_UPLOADS)
        addresses = []
        for upload in uploads or []:
            try:
                addresses.append(Image.store(upload).get_absolute_url())
            except ValidationError as error:
                raise ValidationError(f"{upload.name}: {error.messages[0]}") from None
        return addresses
