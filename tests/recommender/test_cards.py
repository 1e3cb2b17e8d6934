import numpy as np
import orjson
import pytest

from listings.models import Listing
from recommender import cards, catalogs, reading


@pytest.fixture
def kept(homes):
    catalog = catalogs.registered["listings"]
    return cards.Cards(catalog, reading.read_items(catalog))


def test_a_few_misses_bring_in_every_card(kept, homes):
    for last in range(1, 6):
        kept.of(np.array([len(homes) - last]))
    Listing.objects.update(title="Read too late")
    titles = [orjson.loads(card)["title"] for card in kept.of(np.arange(len(homes)))]
    assert titles == [home.title for home in homes]


def test_a_catalog_too_large_to_keep_stays_within_the_limit(kept, homes, monkeypatch):
    monkeypatch.setattr(cards, "KEPT", 50)
    for rows in np.arange(300).reshape(-1, 20):
        assert [orjson.loads(card)["price"] for card in kept.of(rows)] == [homes[row].price for row in rows]
        assert np.count_nonzero(kept.by_row) <= 50 + 20


def test_a_deleted_record_has_an_empty_card(kept, homes):
    homes[1].delete()
    assert [bool(card) for card in kept.of(np.arange(3))] == [True, False, True]
