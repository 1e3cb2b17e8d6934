import functools
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from foundation import formats
from listings import walks
from listings.models import Listing, Offer
from listings.search import ListingFilter
from listings.valuation.live import markets_for
from recommender.pages.search import Search
from tourism.ontology import store

MOST_TYPES = 12
AREAS = {False: (20, 40, 60, 80, 100, 150, 200, 300), True: (250, 500, 750, 1000, 1500, 2000, 3000, 4000)}
COUNTED = ("id", "price", "area", "bedrooms", "bathrooms")


@dataclass
class Stock:
    """What there is of one kind of offer. The form asks only about what some listing states."""

    known: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    currencies: Counter[str] = field(default_factory=Counter)
    energy_classes: Counter[str] = field(default_factory=Counter)

    @property
    def currency(self) -> str:
        return max(self.currencies, key=self.currencies.__getitem__, default="")


@functools.lru_cache(maxsize=1)
def _stock(state: tuple[int, ...]) -> dict[str, Stock]:
    found: dict[str, Stock] = {}
    groups = Listing.objects.live().values_list("offer", "property_type", "currency", "energy_class")
    for offer, kind, currency, energy_class, *counts in groups.annotate(*map(Count, COUNTED)):
        stock = found.setdefault(offer, Stock())
        stock.known.update(dict(zip(COUNTED, counts, strict=True)))
        for counter, value in [(stock.types, kind), (stock.currencies, currency), (stock.energy_classes, energy_class)]:
            if value:
                counter[value] += counts[0]
    return {offer: found[offer] for offer in Offer.values if offer in found}


def stock() -> dict[str, Stock]:
    return _stock(walks.state("listings"))


class HomeSearch(Search):
    filter_class = ListingFilter
    standing = ("offer",)

    def fill_in(self) -> None:
        # Prices of sales, months and nights make no sense in one list.
        if "offer" not in self.parameters and len(offers := stock()) > 1:
            self.parameters["offer"] = max(offers, key=lambda offer: offers[offer].known["id"])

    @property
    def offer(self) -> str:
        return self.parameters.get("offer") or next(iter(stock()), "")

    @property
    def stock(self) -> Stock:
        return stock().get(self.offer, Stock())

    def heading(self) -> str:
        headings = {"sale": _("Homes for sale"), "rent": _("Homes for rent"), "stay": _("Places to stay")}
        return headings.get(self.offer, _("Homes"))

    def tabs(self) -> list[tuple[Any, str, bool]]:
        """Each kind of offer, with the address of this search for it. Prices do not carry over."""
        unpriced = {"min_price": None, "max_price": None}
        return [(Offer(offer).label, self.url(offer=offer, **unpriced), offer == self.offer) for offer in stock()]

    def sorts(self) -> dict[str, Any]:
        possible = {"-area": self.stock.known["area"], "value": markets_for(self.offer, None)}
        return {name: label for name, label in super().sorts().items() if possible.get(name, True)}

    def choices(self) -> dict[str, Any]:
        unit = formats.SQUARE_FEET_PER_METRE if formats.in_feet() else 1
        areas = [round(area / unit, 2) for area in AREAS[formats.in_feet()]]
        types = [kind for kind, _count in self.stock.types.most_common(MOST_TYPES)]
        classes = [node.name for node in walks.offered_classes()]
        return {
            "types": self.options("property_type", types, capfirst),
            "min_area": self.options("min_area", areas, formats.area),
            "max_area": self.options("max_area", areas, formats.area),
            "min_bedrooms": self.options("min_bedrooms", range(1, 6), lambda least: f"{least:g}+"),
            "min_bathrooms": self.options("min_bathrooms", range(1, 4), lambda least: f"{least:g}+"),
            "energy_classes": self.options("energy_class", sorted(self.stock.energy_classes)[:MOST_TYPES]),
            "nearby": self.options("nearby", classes, lambda name: store.current().nodes[name].label),
        }

    def kept(self) -> list[tuple[str, str]]:
        """Parameters for which the form has no field, and which it must still send."""
        names = ("offer", "city", "neighbourhood", "postcode", "max_bedrooms", "amenities")
        return [(name, value) for name in names for value in self.parameters.getlist(name)]

    def label(self, name: str, value: Any) -> str:
        match name:
            case "offer":
                return ""
            case "min_price" | "max_price" | "min_area" | "max_area":
                amount = formats.area(value) if "area" in name else formats.money(value, self.stock.currency)
                return (_("From %s") if name.startswith("min") else _("Up to %s")) % amount
            case "min_bedrooms":
                return _("%g+ bedrooms") % value
            case "max_bedrooms":
                return _("Up to %g bedrooms") % value
            case "min_bathrooms":
                return _("%g+ bathrooms") % value
            case "energy_class":
                return _("Energy class %s") % value
            case "nearby":
                return _("%s within a walk") % store.current().nodes[value].label
        return super().label(name, value)

    def reason(self, record: Listing) -> str:
        nodes = store.current().nodes
        distances = [(nodes[name].label, walks.km_to_nearest(record, name)) for name in self.values["nearby"]]
        return " · ".join(f"{label} {formats.distance(km)}".replace(" ", "\u00a0") for label, km in distances)

    def marker(self, record: Listing) -> dict[str, Any]:
        price = formats.money(record.price or None, record.currency, short=True)
        return {"title": f"{price} {record.headline}".strip(), "label": price, "icon": "home"}

    def district(self, record: Listing) -> str:
        return record.neighbourhood or record.city
