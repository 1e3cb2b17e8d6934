"""The "What is my home worth?" page, and an estimate as any page shows it."""

from collections import defaultdict
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from foundation import formats
from foundation.spam import over_limit
from listings.models import Offer
from listings.valuation import wording
from listings.valuation.estimates import NoAnswer, Question, Valuation, position_of, value
from listings.valuation.live import LiveMarket, live_markets
from listings.valuation.markets import home_of

ESTIMATES_PER_HOUR = 120
MOST_TYPES = 20
PURPOSES = {Offer.SALE: _("To sell"), Offer.RENT: _("To let by the month"), Offer.STAY: _("To let by the night")}
NO_PIN = {"required": _("Put a pin on the map where the home is.")}


class HomeForm(forms.Form):
    """Asks only for what the site's models use."""

    latitude = forms.FloatField(label=_("Latitude"), min_value=-90, max_value=90, error_messages=NO_PIN)
    longitude = forms.FloatField(label=_("Longitude"), min_value=-180, max_value=180, error_messages=NO_PIN)
    offer = forms.ChoiceField(label=_("I would like"), widget=forms.RadioSelect, required=False)
    postcode = forms.CharField(label=_("Postcode"), max_length=20, required=False)
    neighbourhood = forms.CharField(label=_("Neighbourhood"), max_length=200, required=False)
    city = forms.CharField(label=_("City"), max_length=200, required=False)
    property_type = forms.ChoiceField(label=_("Type"), required=False)
    area = forms.FloatField(min_value=1, max_value=1e7, required=False)
    bedrooms = forms.IntegerField(label=_("Bedrooms"), min_value=0, max_value=100, required=False)
    bathrooms = forms.FloatField(label=_("Bathrooms"), min_value=0, max_value=100, required=False)
    lot_area = forms.FloatField(min_value=1, max_value=1e10, required=False)
    year_built = forms.IntegerField(label=_("Year built"), min_value=800, max_value=2200, required=False)

    use_required_attribute = False

    def __init__(self, data: Any, markets: list[LiveMarket]) -> None:
        self.offers = [offer for offer in PURPOSES if any(each.market.offer == offer for each in markets)]
        self.box = next((each.facts["box"] for each in markets if each.facts["box"]), None)
        super().__init__(data, initial={"offer": self.offers[0]})
        unit = {"unit": "ft²" if formats.in_feet() else "m²"}
        self.fields["area"].label, self.fields["lot_area"].label = (
            _("Area (%(unit)s)") % unit,
            _("Plot (%(unit)s)") % unit,
        )
        types = list(dict.fromkeys(name for each in markets for name in each.facts["types"]))[:MOST_TYPES]
        self.fields["property_type"].choices = [("", "–"), *((name, capfirst(name)) for name in types)]  # type: ignore[attr-defined]
        self.fields["offer"].choices = [(offer, PURPOSES[offer]) for offer in self.offers]  # type: ignore[attr-defined]

        wanted = {name for each in markets for name in each.facts["columns"]}
        if self.box:
            wanted = (wanted - {"postcode", "neighbourhood", "city"}) | {"latitude", "longitude"}
        if len(self.offers) > 1:
            wanted.add("offer")
        self.fields = {name: field for name, field in self.fields.items() if name in wanted}

    def details(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ("latitude", "longitude", "offer")]

    def question(self) -> Question:
        values = dict(self.cleaned_data)
        for name in ("area", "lot_area"):
            if values.get(name) and formats.in_feet():
                values[name] /= formats.SQUARE_FEET_PER_METRE
        return Question(home_of(values, {}), values.get("offer") or self.offers[0])

    def in_words(self) -> str:
        """For the agent who gets the enquiry."""
        return "\n".join(f"{field.label}: {field.value()}" for field in self if field.value() and field.name != "offer")


@require_safe
def worth(request: HttpRequest) -> HttpResponse:
    markets = live_markets()
    form = HomeForm(request.GET if request.GET.keys() & HomeForm.base_fields else None, markets) if markets else None
    context: dict[str, Any] = {"form": form}
    if form and form.is_valid():
        # Each estimate shows a few of the site's prices, so a robot must not be able to ask for all of them.
        if over_limit("estimate", request.META["REMOTE_ADDR"], ESTIMATES_PER_HOUR):
            context["declined"] = _("That is a lot of estimates in a short time. Please try again in an hour.")
            return render(request, "valuation/worth.html", context, status=429)
        question = form.question()
        context |= presented(question, value([question])[0], {})
        context["message"] = f"{_('I would like a valuation of my home.')}\n\n{form.in_words()}"
    return render(request, "valuation/worth.html", context)


def presented(question: Question, result: Valuation | NoAnswer, attributes: dict[str, str]) -> dict[str, Any]:
    """What templates/valuation/ needs. `attributes` are those that the reader may know of, with their labels."""
    if isinstance(result, NoAnswer):
        return {"declined": wording.why_not(result)}
    estimate, listing, live = result.estimate, question.listing, result.live
    asked = float(listing.price) if listing and listing.price else None
    believable = asked if asked and wording.is_believable(asked, estimate) else None
    return {
        "valuation": result,
        "market": live.market,
        "currency": live.currency,
        **wording.rounded_figures(estimate, wording.main_factors(estimate, attributes)),
        "verdict": wording.verdict(asked, result) if asked else None,
        "rent": result.monthly_rent and wording.significant(result.monthly_rent),
        "gross_yield": result.gross_yield(believable),
        "yield_on_asking_price": bool(believable),
        "markers": markers(question, result),
    }


def markers(question: Question, valuation: Valuation) -> list[dict[str, Any]]:
    numbers = defaultdict(list)
    for number, comparable in enumerate(valuation.comparables, 1):
        if comparable.latitude is not None:
            numbers[comparable.latitude, comparable.longitude].append(str(number))
    found: list[dict[str, Any]] = [{"at": at, "label": ", ".join(labels)} for at, labels in numbers.items()]
    if found and None not in (home := position_of(question)):
        found.append({"at": home, "icon": "home", "here": True})
    return found
