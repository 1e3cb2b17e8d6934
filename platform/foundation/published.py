"""The attributes that the operator has made public. All others stay private."""

from typing import Any

from django.utils.translation import gettext as _

from foundation import revisions
from foundation.models import Attribute, Record


@revisions.cached
def published_attributes(catalog: str) -> dict[str, str]:
    return {attribute.name: str(attribute) for attribute in Attribute.objects.filter(catalog=catalog, public=True)}


def published_facts(catalog: str, record: Record) -> list[tuple[str, str]]:
    """The labels and values of those attributes of a record that the operator has made public."""

    def written(value: Any) -> str:
        if isinstance(value, bool):
            return _("Yes") if value else _("No")
        if isinstance(value, list):
            return ", ".join(map(written, value))
        return f"{value:.12g}" if isinstance(value, float) else str(value)

    values = [(label, record.attributes.get(name)) for name, label in published_attributes(catalog).items()]
    return [(label, written(value)) for label, value in values if value not in (None, "", [])]
