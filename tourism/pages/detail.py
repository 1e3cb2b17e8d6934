from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from foundation.languages import translate
from foundation.published import published_facts
from foundation.templatetags.site import web_addresses
from recommender.pages import marks
from recommender.pages.events import note, served_list_of
from recommender.pages.sections import SECTIONS
from recommender.pages.strips import Strips
from tourism.context.hours import hours_at
from tourism.models import Place
from tourism.ontology import store
from tourism.pages.drawings import marker_of
from tourism.search import PlaceFilter

AROUND_KM = 0.5


def detail(request: HttpRequest, key: str) -> HttpResponse:
    place = get_object_or_404(Place.objects.live().defer("words"), key=key)
    note(request, place)
    languages = translate(request, place, "name", "description")
    classes, strips = store.current().classes_of(tuple(place.categories)), Strips(request, [place])
    similar = strips.recommended("places", "similar", about=place)
    near = {"near": f"{place.latitude:.6f},{place.longitude:.6f}", "radius": AROUND_KM}
    around = strips.first_of(
        "around",
        _("Around the corner"),
        PlaceFilter(near | {"sort": "sights"}).qs,
        note=_("Distances are in a straight line."),
        more_url=reverse("tourism:search", query=near),
    )
    here: dict[str, Any] = marker(place) | {"here": True, "url": None}
    hours = hours_at(place.opening_hours, here["at"][0], here["at"][1], timezone.now())
    context = {
        "place": place,
        "languages": languages,
        "classes": classes,
        "hours": hours,
        # Templates would turn the place's own time into the site's.
        "until": hours.until and hours.until.replace(tzinfo=None),
        "facts": published_facts("places", place),
        "map": {
            "centre": here["at"],
            "rings": [AROUND_KM / 2, AROUND_KM],
            "markers": [here, *(marker(entry.record) for entry in around.entries)],
        },
        "schema": schema_of(place, classes[0].kind),
        "strips": [
            around,
            similar,
            *(extra(strips, place) for extra in SECTIONS["places"].extra_strips),
            strips.recommended("places", about=place),
        ],
    }
    return render(request, "tourism/detail.html", context | marks.buttons(request, place, served_list_of(request)))


def marker(place: Place) -> dict[str, Any]:
    return marker_of(place) | {"caption": place.name}


def schema_of(place: Place, kind: str) -> dict[str, Any]:
    types = {"food": "FoodEstablishment", "shop": "Store", "lodging": "LodgingBusiness"}
    return {
        "@type": "TouristAttraction" if kind in ("culture", "nature", "leisure") else types.get(kind, "Place"),
        "name": place.name,
        "url": settings.SITE_URL + place.get_absolute_url(),
        "description": place.description,
        "address": place.address,
        "sameAs": web_addresses(place.website),
        "geo": {"@type": "GeoCoordinates", "latitude": place.latitude, "longitude": place.longitude},
    }
