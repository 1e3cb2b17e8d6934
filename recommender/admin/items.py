"""Choose an item of a catalog by typing a part of its name."""

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, JsonResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from unfold.widgets import UnfoldAdminTextInputWidget

from recommender import catalogs

SUGGESTED = 15


def item_input(catalog: str) -> UnfoldAdminTextInputWidget:
    address = reverse("admin:recommender_scenario_items", args=[catalog])
    return UnfoldAdminTextInputWidget(
        {"data-items": address, "autocomplete": "off", "placeholder": _("Words or an id")}
    )


def suggestions(request: HttpRequest, catalog: str) -> JsonResponse:
    """Only what the public search would find."""
    if catalog not in catalogs.registered:
        raise Http404
    try:
        found = catalogs.registered[catalog].matching({"q": request.GET.get("q", "")})[:SUGGESTED]
    except ValidationError:
        return JsonResponse({"items": []})
    return JsonResponse({"items": [(item.key, str(item)) for item in found]})
