from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_lazy as _
from django_filters import ChoiceFilter

from foundation.search import Amount, CatalogFilter, Text, Texts
from listings import walks
from listings.models import Listing, Offer
from listings.valuation.ranking import BEST_VALUE
from tourism.search import Classes


class ListingFilter(CatalogFilter):
    catalog = "listings"
    # Filtering on the exact position would give a hidden address away, one halved box at a time.
    latitude, longitude = "public_latitude", "public_longitude"
    sorts_needing = {"walk": "nearby", "distance": "near"}
    sorts = {
        "newest": (_("Newest"), [F("listed_at").desc(nulls_last=True), "-id"]),
        "price": (_("Lowest price"), ["price", "id"]),
        "-price": (_("Highest price"), [F("price").desc(nulls_last=True), "-id"]),
        "-area": (_("Largest"), [F("area").desc(nulls_last=True), "-id"]),
        "value": (_("Best value"), BEST_VALUE),
        "walk": (_("Shortest walk"), ["walk", "id"]),
        "distance": (_("Nearest"), ["km", "id"]),
    }

    offer = ChoiceFilter(choices=Offer.choices, label=_("Offer"))
    property_type = Texts(method="any_of", label=_("Property type"), help_text=_("Any of these."))
    city = Text(lookup_expr="iexact", label=_("City"))
    neighbourhood = Texts(method="any_of", label=_("Neighbourhood"), help_text=_("Any of these."))
    postcode = Text(lookup_expr="iexact", label=_("Postcode"))
    min_price = Amount("price", "gte", label=_("Lowest price"))
    max_price = Amount("price", "lte", label=_("Highest price"))
    min_area = Amount("area", "gte", label=_("Smallest area"), help_text=_("In m²."))
    max_area = Amount("area", "lte", label=_("Largest area"), help_text=_("In m²."))
    min_bedrooms = Amount("bedrooms", "gte", label=_("Fewest bedrooms"))
    max_bedrooms = Amount("bedrooms", "lte", label=_("Most bedrooms"))
    min_bathrooms = Amount("bathrooms", "gte", label=_("Fewest bathrooms"))
    energy_class = Texts(method="any_of", label=_("Energy class"), help_text=_("Any of these."))
    amenities = Texts(lookup_expr="contains", label=_("Amenities"), help_text=_("All of these."))
    nearby = Classes(
        method="within_a_walk",
        label=_("Within a walk"),
        help_text=_("Classes of place, such as ParkAndGarden: one of each within 800 m in a straight line."),
    )

    class Meta:
        model = Listing
        fields: list[str] = []

    def any_of(self, queryset: QuerySet, name: str, values: list[str]) -> QuerySet:
        return queryset.filter(Q.create([(f"{name}__iexact", value) for value in values], Q.OR))

    def within_a_walk(self, queryset: QuerySet, name: str, classes: list[str]) -> QuerySet:
        return queryset.alias(walk=walks.longest_walk(classes)).filter(walk__lt=walks.TOO_FAR)
