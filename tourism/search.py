from django.utils.translation import gettext_lazy as _

from foundation.search import CatalogFilter, Texts
from tourism.models import Place


class PlaceFilter(CatalogFilter):
    sorts = {
        "name": (_("Name"), ["name", "id"]),
        "newest": (_("Newest"), ["-id"]),
        "distance": (_("Nearest"), ["km", "id"]),
    }

    category = Texts("categories", "overlap", label=_("Category"), help_text=_("Any of these."))

    class Meta:
        model = Place
        fields: list[str] = []
