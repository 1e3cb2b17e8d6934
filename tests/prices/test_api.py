import pytest

from foundation.geography import km_between, to_points
from foundation.models import ApiKey
from listings.models import Listing, PriceSettings, Sale
from tests.prices.town import FLAT, FLAT_AS_SENT, LAST_DAY, worth

pytestmark = pytest.mark.usefixtures("trained_town")


def test_estimate_has_a_price_a_range_a_date_and_factors_that_add_up(ask):
    found = ask(FLAT_AS_SENT | {"area": 120}).json()
    assert found["low"] < found["price"] < found["high"]
    assert found["price"] == pytest.approx(worth(FLAT | {"area": 120}), rel=0.08)
    assert (found["currency"], found["at"], found["basis"]) == ("EUR", str(LAST_DAY), "prices_paid")
    assert found["factors"][0]["name"] == "area"
    assert found["typical_price"] + sum(f["amount"] for f in found["factors"]) == pytest.approx(found["price"], abs=0.1)


def test_comparables_are_near_and_alike(ask):
    comparables = ask(FLAT_AS_SENT).json()["comparables"]
    assert len(comparables) >= 5
    assert all(each["distance_km"] < 2 and each["property_type"] == "flat" for each in comparables)
    assert all(55 < each["area"] < 115 for each in comparables)


def test_comparable_gives_away_no_address_or_exact_position(ask):
    for each in ask(FLAT_AS_SENT).json()["comparables"]:
        sale = Sale.objects.get(price=each["price"])
        shown = to_points(each["latitude"], each["longitude"])
        assert (each["id"], each["address"]) == (None, None)
        assert each["latitude"] == round(each["latitude"], 3) != sale.latitude
        assert km_between(shown, to_points(sale.latitude, sale.longitude)) < 0.15
        assert each["distance_km"] == max(round(km_between(shown, to_points(45, 5)), 1), 0.1)


def test_public_source_shows_its_addresses_except_those_that_a_listing_hides(ask):
    PriceSettings.objects.create(public_sources=["sales:", "listings:"])
    Listing.objects.update(hide_address=True)
    first = ask(FLAT_AS_SENT).json()["comparables"][0]
    sale = Sale.objects.get(key=first["id"])
    assert (first["address"], first["latitude"]) == (sale.address, sale.latitude)
    assert {each["address"] for each in ask(FLAT_AS_SENT | {"offer": "rent"}).json()["comparables"]} == {None}


def test_deleted_sales_and_withdrawn_listings_stop_being_comparables(ask):
    def prices(offer):
        return {each["price"] for each in ask(FLAT_AS_SENT | {"offer": offer}).json()["comparables"]}

    sold, let = prices("sale"), prices("rent")
    Sale.objects.filter(price__in=sold).delete()
    Listing.objects.filter(price__in=let).update(status="withdrawn")
    assert not prices("sale") & sold
    assert not prices("rent") & let
    Sale.objects.all().delete()
    assert ask(FLAT_AS_SENT).status_code == 422


def test_rent_is_a_market_of_its_own_and_gives_a_yield(ask):
    sale, rent = ask(FLAT_AS_SENT).json(), ask(FLAT_AS_SENT | {"offer": "rent"}).json()
    assert rent["price"] == sale["monthly_rent"] == pytest.approx(0.004 * worth(FLAT), rel=0.15)
    assert (rent["basis"], rent["gross_yield"]) == ("asking_prices", None)
    assert sale["gross_yield"] == pytest.approx(1200 * rent["price"] / sale["price"], abs=0.01)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"offer": "stay"}, "too few known prices"),
        ({"currency": "usd"}, "too few known prices"),
        ({"latitude": 48}, "fewer than five prices within"),
        ({"latitude": 480}, "needs the home's position"),
        ({"area": 5000}, "only estimate homes of"),
        ({"property_type": "barn"}, "We know: "),
        ({"at": "1990-01-01T10:00:00Z"}, "too far from this date"),
    ],
)
def test_declines_with_the_reason(ask, change, reason):
    reply = ask(FLAT_AS_SENT | change)
    assert (reply.status_code, reply.json()["code"]) == (422, "declined")
    assert reason in reply.json()["detail"]


@pytest.mark.parametrize("extra", [{"bedrooms": -1}, {"bedrooms": 300}, {"bedrooms": ""}, {"price": 5, "id": "x"}])
def test_implausible_values_and_the_asking_price_change_nothing(ask, extra):
    plain = FLAT_AS_SENT | {"bedrooms": None}
    assert ask(plain | extra).json()["price"] == ask(plain).json()["price"]


@pytest.mark.parametrize(
    ("body", "field"),
    [({"area": "big"}, "area"), ({"aera": 5}, "aera"), ({"at": "1/4/15"}, "at"), ([{}, {"offer": "swap"}], "1.offer")],
)
def test_wrong_field_is_named(ask, body, field):
    reply = ask(body)
    assert (reply.status_code, list(reply.json()["fields"])) == (400, [field])


def test_batch_answers_each_home_in_order(ask):
    homes = [FLAT_AS_SENT | {"offer": "rent"}, FLAT_AS_SENT | {"area": 5000}, FLAT_AS_SENT]
    found, singly = ask(homes).json(), [ask(home).json() for home in homes]
    assert found[1] == singly[1]
    assert [found[n]["price"] for n in (0, 2)] == pytest.approx([singly[n]["price"] for n in (0, 2)], rel=1e-5)
    assert ask([]).json() == []
    assert ask([{}] * 1001).status_code == 400


def test_key_needs_the_scope(ask):
    ApiKey.objects.update(scopes=["read"])
    assert ask(FLAT_AS_SENT).status_code == 403


def test_estimate_takes_a_fixed_few_queries(ask, django_assert_max_num_queries):
    ask(FLAT_AS_SENT)
    with django_assert_max_num_queries(1):
        ask(FLAT_AS_SENT)
