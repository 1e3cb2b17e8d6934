import json
import re
from decimal import Decimal

import pytest

from foundation.models import Attribute
from listings.models import Listing
from tourism.models import Place

pytestmark = pytest.mark.django_db


def schema(page):
    return json.loads(re.search(r'<script type="application/ld\+json">(.*?)</script>', page.text)[1])


def test_listing_that_states_nothing_still_has_a_page(client):
    page = client.get(Listing.objects.create(key="agency:a/b ?#é").get_absolute_url())
    assert "Price on request" in page.text
    assert "None" not in page.text


def test_attributes_show_only_when_published(client):
    Listing.objects.create(key="a", attributes={"owner": "0612", "floor": 3.0, "lift": False})
    Attribute.objects.bulk_create(
        Attribute(catalog="listings", name=name, public=name != "owner") for name in ("owner", "floor", "lift", "pool")
    )
    facts = re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", client.get("/homes/a/").text)
    assert facts == [("Floor", "3"), ("Lift", "No")]


def test_hidden_address_and_agents_mail_are_nowhere_on_the_site(client, town):
    spot = {"latitude": 48.001234, "longitude": 2.001987, "address": "17 Secret Lane", "hide_address": True}
    Listing.objects.filter(key="room1").update(**spot)
    paths = ["/homes/room1/", "/homes/?max_price=51", "/map/homes/?min_price=51&max_price=51"]
    paths += [f"{paths[-1]}&view=2,48,2.003,48.003", "/places/park1/"]
    for path in paths:
        assert not re.search(r"Secret Lane|48\.00123|2\.00198|agent@", client.get(path).text), path
    assert "geo" not in schema(client.get("/homes/room1/"))["about"]


def test_text_from_a_feed_stays_text(client):
    text, link = '</script><img src=x onerror="go()">', "javascript:go()"
    Listing.objects.create(key="a", title=text, description=text, city=text, amenities=[text], photos=[link])
    Place.objects.create(key="a", name=text, opening_hours=text, website=link, photos=[link], latitude=1, longitude=1)
    for path in ("/", "/homes/", "/homes/a/", "/places/", "/places/a/"):
        assert not re.search("<img src=x|javascript:", client.get(path).text), path
    assert schema(client.get("/homes/a/"))["name"] == text


def test_search_engines_get_the_offer_and_every_live_page(client, town):
    data = schema(client.get("/homes/room1/"))
    assert (data["offers"]["price"], data["offers"]["priceCurrency"]) == ("51.00", "EUR")
    assert schema(client.get("/places/museum1/"))["@type"] == "TouristAttraction"
    Listing.objects.filter(key="room1").update(status="withdrawn")
    assert "/sitemap-homes.xml" in client.get("/sitemap.xml").text
    assert client.get("/sitemap-homes.xml").text.count("<loc>") == 79
    assert "/sitemap.xml" in client.get("/robots.txt").text


def test_price_history_follows_any_write(client):
    home = Listing.objects.filter(pk=Listing.objects.create(key="a", price=200_000, currency="EUR").pk)
    for change in [{"price": 190_000}, {"title": "Same price"}, {"price": Decimal(209_000)}]:
        home.update(**change)
    table = client.get("/homes/a/").text.partition("Price history")[2].partition("</table>")[0]
    assert re.findall(r"€[\d,]+|[+−][\d.]+%", table) == ["€209,000", "+10.0%", "€190,000", "−5.0%", "€200,000"]
    home.update(offer="rent", price=900)
    assert "Price history" not in client.get("/homes/a/").text


@pytest.mark.parametrize("path", ["/homes/gone/", "/homes/never/", "/homes/%00/", "/places/never/", "/nowhere"])
def test_what_is_not_on_offer_is_a_designed_404(client, path):
    Listing.objects.create(key="gone", status="sold")
    page = client.get(path)
    assert (page.status_code, "Nothing hereabouts" in page.text) == (404, True)


def test_empty_catalog_leaves_the_navigation(client):
    assert "Nothing is listed yet" in client.get("/").text
    assert "Nothing is listed yet" in client.get("/homes/").text
    Listing.objects.create(key="a")
    navigation = client.get("/").text.partition("<nav")[2].partition("</nav>")[0]
    assert "/homes/" in navigation
    assert "/places/" not in navigation


@pytest.mark.parametrize("path", ["/", "/homes/", "/places/"])
def test_cards_are_in_the_visitors_language_where_the_record_has_it(client, path):
    Listing.objects.create(key="a", title="Ours", translations={"fr": {"title": "Le nôtre"}})
    Place.objects.create(key="a", name="Ours", translations={"fr": {"name": "Le nôtre"}}, latitude=1, longitude=1)

    def names(asked):
        page = client.get(path, headers={"Accept-Language": asked}).text
        return set(re.findall(r'<h3(?: class="name")?(?: lang="(\w+)")?><a [^>]+>(.*?)</a>', page))

    assert (names("fr-CH, en;q=0.8"), names("de")) == ({("fr", "Le nôtre")}, {("", "Ours")})


def test_listing_without_a_title_is_never_called_by_its_id(agreed):
    listing = Listing.objects.create(key="X-9", property_type="flat", city="Altea")
    assert 'aria-label="Save: Flat in Altea"' in agreed.get("/homes/X-9/").text
    agreed.post(f"/marks/listings/{listing.pk}/", {"mark": "dismissed"})
    assert all("Flat in Altea" in agreed.get(path).text for path in ("/history/", "/saved/"))


@pytest.mark.parametrize("rest", ["", "/a/b", "?page=1", "/out?to=https://other.example/"])
def test_link_to_a_places_website_names_the_host_that_it_leads_to(client, rest):
    Place.objects.create(key="a", name="A", website=f"https://www.example.org{rest}", latitude=1, longitude=1)
    assert ">example.org</a>" in client.get("/places/a/").text
