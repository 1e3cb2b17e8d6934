import pytest

from listings.models import Listing, ListingEstimate
from listings.search import ListingFilter
from listings.tasks import value_listings
from tests.prices.town import add_listings

pytestmark = pytest.mark.usefixtures("trained_town", "db")


def best_value(**filters):
    return [listing.key for listing in ListingFilter({"offer": "sale", "sort": "value"} | filters).qs]


def reprice(key, share):
    Listing.objects.filter(key=key).update(price=round(share * ListingEstimate.objects.get(listing__key=key).price))


def test_price_cut_moves_a_listing_to_the_top_at_once_within_the_filters():
    reprice("l1-3", 0.6)
    reprice("l1-4", 1.5)
    assert (best_value()[0], best_value()[-1]) == ("l1-3", "l1-4")
    assert "l1-3" not in best_value(min_area=Listing.objects.get(key="l1-3").area + 1)


def test_token_and_missing_prices_come_last():
    reprice("l1-3", 0.001)
    Listing.objects.filter(key="l1-4").update(price=None)
    assert best_value()[-2:] == ["l1-3", "l1-4"]


def test_only_new_and_changed_listings_are_valued_again():
    before = dict(ListingEstimate.objects.values_list("listing__key", "revision"))
    add_listings(1, seed=9, scale=0.6)
    Listing.objects.filter(key="l1-3").update(area=9000)
    value_listings()
    after = dict(ListingEstimate.objects.values_list("listing__key", "revision"))
    assert {key for key in after if after[key] != before.get(key)} == {"l9-0", "l1-3"}
    assert (best_value()[0], best_value()[-1]) == ("l9-0", "l1-3")
