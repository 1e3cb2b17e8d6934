from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _

from foundation import formats, site
from foundation.languages import translate
from foundation.published import published_facts
from foundation.templatetags.site import web_addresses
from listings import walks
from listings.models import Listing, Offer
from listings.search import ListingFilter
from listings.templatetags.homes import listing_type
from recommender.pages import marks
from recommender.pages.events import note, served_list_of
from recommender.pages.sections import SECTIONS
from recommender.pages.strips import Strip, Strips
from tourism.models import Place
from tourism.pages.drawings import icon_of

ENERGY_SCALE = "ABCDEFG"
PRICES_SHOWN = 12
STAYS_KM = 2


def detail(request: HttpRequest, key: str) -> HttpResponse:
    listing = get_object_or_404(Listing.objects.live().defer("words"), key=key)
    note(request, listing)
    languages = translate(request, listing, "title", "description")
    strips, nearby = Strips(request, [listing]), walks.within_a_walk(listing)
    same_offer = {"offer": listing.offer}
    context = {
        "listing": listing,
        "languages": languages,
        "facts": facts(listing),
        "energy_scale": ENERGY_SCALE if listing.energy_class.upper() in set(ENERGY_SCALE) else "",
        "price_changes": list(listing.price_changes.exclude(after=None)[:PRICES_SHOWN]),
        "nearby": nearby,
        "walk_km": walks.WALK_KM,
        "map": map_of(listing, nearby),
        "schema": schema_of(listing),
        "strips": [
            strips.recommended("listings", "similar", about=listing, filters=same_offer),
            strips.recommended("listings", about=listing, filters=same_offer),
        ],
    }
    return render(request, "listings/detail.html", context | marks.buttons(request, listing, served_list_of(request)))


def facts(listing: Listing) -> list[tuple[str, str]]:
    def written(value: float | None) -> str:
        return "" if value is None else formats.number(value)

    by_area, studio = "", not listing.bedrooms and "studio" in listing.property_type.lower()
    if listing.offer == Offer.SALE and listing.price and listing.area and listing.area >= 1:
        unit = formats.SQUARE_FEET_PER_METRE if formats.in_feet() else 1
        by_area = formats.money(round(float(listing.price) / listing.area / unit), listing.currency)
    fixed = [
        (_("Type"), listing_type(listing)),
        (_("Area"), formats.area(listing.area)),
        (_("Bedrooms"), "" if studio else written(listing.bedrooms)),
        (_("Bathrooms"), written(listing.bathrooms)),
        (_("Price per ft²") if formats.in_feet() else _("Price per m²"), by_area),
        (_("Lot"), formats.area(listing.lot_area)),
        (_("Floors"), written(listing.floors)),
        (_("Built"), str(listing.year_built or "")),
        (_("Energy class"), listing.energy_class),
    ]
    return [fact for fact in fixed if fact[1]] + published_facts("listings", listing)


def map_of(listing: Listing, nearby: list[walks.Nearby]) -> dict[str, Any] | None:
    centre = [listing.public_latitude, listing.public_longitude]
    if None in centre:
        return None
    markers: list[dict[str, Any]] = [
        {
            "at": [each.nearest.latitude, each.nearest.longitude],
            "title": each.nearest.name,
            "caption": each.nearest.name,
            "icon": icon_of(each.place_class),
            "url": each.nearest.get_absolute_url(),
        }
        for each in nearby
    ]
    if not listing.hide_address:
        markers.append({"at": centre, "icon": "home", "here": True, "caption": listing.neighbourhood})
    around = {"offer": listing.offer, "near": "{:.5f},{:.5f}".format(*centre), "radius": 1}
    return {
        "centre": centre,
        "markers": markers,
        "rings": [walks.WALK_KM / 2, walks.WALK_KM],
        "search_url": reverse("listings:search", query=around),
    }


def schema_of(listing: Listing) -> dict[str, Any]:
    address = {"streetAddress": listing.public_address, "addressLocality": listing.city, "postalCode": listing.postcode}
    home: dict[str, Any] = {
        "@type": "Accommodation",
        "address": {"@type": "PostalAddress"} | address,
        "numberOfBedrooms": listing.bedrooms,
        "floorSize": listing.area and {"@type": "QuantitativeValue", "value": listing.area, "unitCode": "MTK"},
    }
    if not listing.hide_address and listing.latitude is not None:
        home["geo"] = {"@type": "GeoCoordinates", "latitude": listing.latitude, "longitude": listing.longitude}
    offer = {
        "@type": "Offer",
        "price": listing.price,
        "priceCurrency": listing.currency or site.identity().currency,
        "businessFunction": f"http://purl.org/goodrelations/v1#{'Sell' if listing.offer == Offer.SALE else 'LeaseOut'}",
    }
    return {
        "@type": "RealEstateListing",
        "name": listing.headline,
        "url": settings.SITE_URL + listing.get_absolute_url(),
        "datePosted": (listing.listed_at or listing.created_at).date(),
        "image": [site.absolute(photo) for photo in web_addresses(listing.photos)],
        "about": home,
        "offers": offer if listing.price else None,
    }


def stays_near(strips: Strips, place: Place) -> Strip:
    near = {"offer": Offer.STAY, "near": f"{place.latitude:.6f},{place.longitude:.6f}", "radius": STAYS_KM}
    return strips.first_of(
        "stays",
        _("Stay nearby"),
        ListingFilter(near | {"sort": "distance"}).qs,
        note=_("Distances are in a straight line."),
        more_url=reverse("listings:search", query=near),
    )


SECTIONS["places"].extra_strips.append(stays_near)
