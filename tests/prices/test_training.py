import io
import time
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F
from django.utils import timezone

from foundation.models import Attribute, SiteIdentity
from listings.models import Listing, PriceSettings, Sale
from listings.valuation import markets
from listings.valuation.estimates import Question, value
from listings.valuation.live import live_markets
from listings.valuation.schedule import is_due
from recommender import subjects, versions
from recommender.models import TrainingRun
from tests.prices.town import FIRST_DAY, FLAT, FLAT_AS_SENT, LAST_DAY, add_listings, add_sales, worth

pytestmark = pytest.mark.django_db


def train():
    call_command("train", "prices", stdout=(output := io.StringIO()))
    return output.getvalue()


def bases():
    return [choices[0].basis for choices in markets.candidates()]


def test_too_few_prices_train_nothing_and_estimates_decline(ask):
    add_sales(29)
    with pytest.raises(CommandError, match="30 usable prices"):
        train()
    assert ask(FLAT_AS_SENT).status_code == 422


def test_currencies_are_never_mixed_and_position_chooses_between_them(ask):
    add_sales(60)
    add_sales(50, seed=1, scale=25, currency="CZK")
    Sale.objects.filter(currency="CZK").update(latitude=F("latitude") + 5)
    train()
    here, there = ask(FLAT_AS_SENT).json(), ask(FLAT_AS_SENT | {"latitude": 50}).json()
    assert (here["currency"], there["currency"]) == ("EUR", "CZK")
    assert [here["price"], there["price"] / 25] == pytest.approx([worth(FLAT)] * 2, rel=0.15)
    assert ask(FLAT_AS_SENT | {"currency": "CZK"}).status_code == 422


def test_prices_that_name_no_currency_are_in_the_sites_own():
    SiteIdentity.objects.create(currency="EUR")
    add_sales(20)
    add_sales(20, seed=1, currency="")
    assert markets.candidates() == [[markets.Market("sale", "EUR", "sales")]]


def test_handful_of_sales_does_not_displace_asking_prices_but_many_recent_ones_do():
    add_listings(200)
    add_sales(40, seed=1)
    assert bases() == ["listings"]
    add_sales(80, seed=2)
    assert bases() == ["sales"]
    Sale.objects.update(sold_at=FIRST_DAY - timedelta(days=3000))
    assert bases() == ["listings"]


@pytest.mark.parametrize("also_sold", [False, True])
def test_listings_own_price_feeds_neither_its_estimate_nor_its_comparables(also_sold):
    listing = add_listings(40)[7]
    if also_sold:
        add_sales(40)
        Sale.objects.filter(key="s0-7").update(key=listing.key)

    def valued(price):
        for table in (Listing, Sale):
            table.objects.filter(key=listing.key).update(price=price)
        train()
        found = value([Question.about(listing)])[0]
        assert price not in [each.price for each in found.comparables]
        return found.estimate.price

    assert valued(listing.price) == valued(listing.price + 90_000)


def test_run_names_the_giveaway_and_leaves_out_attributes_that_are_switched_off():
    sales = add_sales(60)
    for sale in sales:
        sale.attributes["rate"] = sale.price / sale.area
    Sale.objects.bulk_update(sales, ["attributes"])
    Attribute.objects.create(catalog="sales", name="quality", used_by_models=False)
    assert "Dropped for giving the price away: rate." in train()
    assert not {"rate", "quality"} & set(live_markets()[0].facts["columns"])


def test_model_that_loses_to_the_live_one_is_not_promoted():
    add_sales(120, sold_at=FIRST_DAY)
    train()
    live = versions.live("prices")
    Sale.objects.update(price=F("price") / 2)  # a feed gone wrong
    add_sales(30, seed=1, sold_at=LAST_DAY)
    with pytest.raises(CommandError, match="lost to the live model"):
        train()
    assert versions.live("prices") == live


def test_market_priced_by_the_square_metre_gets_its_model(ask):
    add_sales(120)
    Sale.objects.update(price=4000 * F("area"))
    train()
    assert ask(FLAT_AS_SENT).json()["price"] == pytest.approx(320_000, rel=0.03)


def test_selected_baseline_serves_and_an_older_version_can_be_brought_back(ask):
    add_sales(60)
    train()
    first, before = versions.live("prices"), ask(FLAT_AS_SENT).json()
    PriceSettings.objects.create(method="linear")
    train()
    linear = [ask(FLAT_AS_SENT | {"attributes": {"quality": quality}}).json()["price"] for quality in (1, 5)]
    assert linear[0] == linear[1] != before["price"]
    versions.switch_to(first)
    assert ask(FLAT_AS_SENT).json() == before


def test_old_prices_are_not_passed_off_as_todays(ask):
    add_sales(40, sold_at=(long_ago := LAST_DAY - timedelta(days=4000)))
    train()
    assert ask(FLAT_AS_SENT).json()["at"] == str(long_ago)


def test_training_is_due_for_a_first_model_or_a_new_market_and_else_daily_after_a_change():
    assert not is_due("prices")
    add_sales(40)
    assert is_due("prices")
    train()
    TrainingRun.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert not is_due("prices")
    add_sales(1, seed=1)
    assert is_due("prices")
    TrainingRun.objects.update(created_at=timezone.now())
    assert not is_due("prices")
    add_listings(40, offer="rent")
    assert is_due("prices")


@pytest.mark.django_db(transaction=True)
def test_worker_trains_and_promotes(worker, ask):
    add_sales(40)
    run, deadline = subjects.queue("prices"), time.monotonic() + 180
    while not run.finished_at and time.monotonic() < deadline:
        time.sleep(0.2)
        run.refresh_from_db()
    assert run.state == "done", run.message
    assert ask(FLAT_AS_SENT).json()["model"] == str(run.versions.get())
