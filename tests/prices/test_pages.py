import re

import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from foundation.models import Attribute, SiteIdentity
from listings.models import Listing, ListingEstimate, PriceModel, PriceSettings
from listings.valuation import pages
from recommender.models import TrainingRun
from tests.prices.town import CENTRE, FLAT

pytestmark = pytest.mark.usefixtures("trained_town", "db")
LISTING = "/homes/l1-3/"


@pytest.fixture
def shown_to_everyone():
    PriceSettings.objects.create(show_on_listings=True)


def test_pin_alone_gets_an_estimate_with_comparables_and_an_enquiry(client):
    page = client.get("/worth/", CENTRE).text
    assert all(words in page for words in ("Likely between", "not an appraisal", "200 prices paid", "Send enquiry"))
    assert "Mill Lane" not in page


def test_figures_on_the_page_add_up(client):
    shown = client.get("/worth/", FLAT | {"area": 133}).context
    assert shown["typical"] + sum(factor.amount for factor in shown["factors"]) == shown["price"]


def test_page_says_when_it_goes_by_asking_prices(client):
    assert "50 asking prices" in client.get("/worth/", FLAT | {"offer": "rent"}).text


def test_area_is_read_in_the_sites_unit(client):
    in_metres = client.get("/worth/", FLAT).context["price"]
    SiteIdentity.objects.create(area_unit="ft2")
    assert client.get("/worth/", FLAT | {"area": 861.11}).context["price"] == in_metres


@pytest.mark.parametrize(
    ("given", "words"),
    [({"area": 80}, "Put a pin on the map where"), (FLAT | {"latitude": 3}, "fewer than five prices within")],
)
def test_page_says_why_there_is_no_estimate(client, given, words):
    page = client.get("/worth/", given).text
    assert words in page
    assert "Likely between" not in page


def test_robot_cannot_ask_without_end(client, monkeypatch):
    monkeypatch.setattr(pages, "ESTIMATES_PER_HOUR", 2)
    assert [client.get("/worth/", FLAT).status_code for _ in range(3)] == [200, 200, 429]


def test_listing_shows_its_estimate_to_staff_only_until_switched_on(client, admin_client):
    assert "Price estimate" not in client.get(LISTING).text
    assert "Only staff see this" in admin_client.get(LISTING).text
    PriceSettings.objects.create(show_on_listings=True)
    assert "gross yield" in client.get(LISTING).text


@pytest.mark.parametrize(
    ("share", "remark"),
    [(0.7, "30% below estimate"), (0.97, "Priced within the range"), (1.4, "40% above estimate"), (0.01, None)],
)
def test_listing_is_called_cheap_only_when_the_evidence_supports_it(client, shown_to_everyone, share, remark):
    Listing.objects.filter(key="l1-3").update(
        price=round(share * ListingEstimate.objects.get(listing__key="l1-3").price)
    )
    verdict = client.get(LISTING).context["verdict"]
    assert (verdict and verdict[1]) == remark


def test_private_attribute_is_not_named_as_a_factor(client, shown_to_everyone):
    Listing.objects.update(attributes={"quality": 5})
    assert "quality" not in client.get(LISTING).text.lower()
    Attribute.objects.create(catalog="listings", name="quality", public=True)
    assert "Quality" in [factor.label for factor in client.get(LISTING).context["factors"]]


def test_estimate_does_not_give_a_hidden_address_away(client, shown_to_everyone):
    Listing.objects.update(hide_address=True)
    listing, reply = Listing.objects.get(key="l1-3"), client.get(LISTING)
    assert "Comparable prices paid" in reply.text
    assert f"{listing.latitude:.12f}"[:8] not in reply.text


def test_comparables_of_a_hidden_address_are_the_same_anywhere_in_its_cell(client, shown_to_everyone):
    def comparables(latitude, longitude, hidden):
        Listing.objects.filter(key="l1-3").update(latitude=latitude, longitude=longitude, hide_address=hidden)
        return [each.price for each in client.get(LISTING).context["valuation"].comparables]

    corners = [(45.0001, 5.0001), (45.0049, 5.0049)]
    at_the_centre = comparables(45.0025, 5.0025, hidden=False)
    assert comparables(*corners[0], hidden=False) != comparables(*corners[1], hidden=False)
    assert [comparables(*corner, hidden=True) for corner in corners] == [at_the_centre] * 2


def test_search_offers_best_value_only_where_there_is_a_model(client):
    assert "Best value" in client.get("/homes/", {"offer": "sale"}).text
    Listing.objects.filter(offer="rent").update(offer="stay")
    assert "Best value" not in client.get("/homes/", {"offer": "stay"}).text


def test_admin_shows_accuracy_by_band_and_area_with_a_plot(admin_client):
    page = admin_client.get(reverse("admin:listings_pricemodel_change", args=[PriceModel.objects.get().pk])).text
    assert all(words in page for words in ("Sale EUR", "Rent EUR", "Price band", "Area", "PRB", "data:image/png"))


def test_admin_lists_the_range_that_a_listings_report_gives(admin_client):
    report = admin_client.get(
        reverse("admin:listings_listingestimate_change", args=[Listing.objects.get(key="l1-3").pk])
    )
    low, high = re.search("between <strong>(.*?)</strong> and <strong>(.*?)</strong>", report.text).groups()
    assert (
        f"{low} – {high}" in admin_client.get(reverse("admin:listings_listingestimate_changelist"), {"q": "l1-3"}).text
    )


def test_admin_shows_comparables_addresses_to_those_permitted(admin_client, client, django_user_model):
    address = reverse("admin:listings_listingestimate_change", args=[Listing.objects.get(key="l1-3").pk])
    assert "Mill Lane" in admin_client.get(address).text
    assert admin_client.get(reverse("admin:listings_listingestimate_changelist"), {"o": "4"}).status_code == 200
    client.force_login(django_user_model.objects.create_user("intern", is_staff=True))
    assert client.get(address).status_code == 403


def test_agent_sees_estimates_of_their_own_listings_without_addresses_that_they_may_not_view(client, django_user_model):
    agent = django_user_model.objects.create_user("agent", "agent@example.org", is_staff=True)
    agent.user_permissions.add(Permission.objects.get(codename="view_listingestimate"))
    Listing.objects.filter(key="l1-3").update(agent_email=agent.email)
    client.force_login(agent)
    own, other = (
        client.get(reverse("admin:listings_listingestimate_change", args=[Listing.objects.get(key=key).pk]))
        for key in ("l1-3", "l1-4")
    )
    assert (own.status_code, other.status_code) == (200, 404)
    assert "Mill Lane" not in own.text


def test_choosing_another_method_queues_a_run(admin_client):
    address = admin_client.get(reverse("admin:listings_pricesettings_changelist")).url
    admin_client.post(address, {"method": "forest", "public_sources": ["sales:"]})
    assert PriceSettings.current().public_sources == ["sales:"]
    assert TrainingRun.objects.filter(subject="prices", state="queued").exists()
