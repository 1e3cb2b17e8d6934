import math

import numpy as np
import pytest

from listings.valuation.model.columns import learn_columns
from listings.valuation.model.records import Records
from listings.valuation.model.valuer import Valuer
from tests.prices.town import rows

PLANTS = {
    "per square metre": lambda home, price: price / home["area"],
    "whole units per square foot": lambda home, price: round(price / home["area"] / 10.764),
    "thousands per square metre": lambda home, price: round(price / home["area"] / 1000, 1),
    "as text": lambda home, price: f"{price / home['area']:.0f}",
    "upside down": lambda home, price: home["area"] / price,
    "per bedroom": lambda home, price: price / home["bedrooms"],
    "in another currency": lambda home, price: price * 1.17,
    "logarithm": lambda home, price: math.log(price),
    "often blank": lambda home, price: price / home["area"] if home["quality"] > 3 else None,
    "often zero": lambda home, price: price / home["area"] if home["quality"] > 3 else 0,
}


def planted(plant, **rules):
    found = rows(300, **rules)
    for _, home, price, _ in found:
        home["extra"] = plant(home, price)
    return Records.of(found)


def dropped(records):
    return learn_columns(records.homes, np.log(records.prices))[1]


def test_planted_price_per_area_is_dropped_and_cannot_move_an_estimate():
    records = planted(PLANTS["per square metre"])
    valuer = Valuer.fit(records, "blend")
    homes = [records.homes[0] | {"extra": value} for value in (2500, 7000)]
    assert valuer.giveaways == ["extra"]
    assert np.ptp(valuer.predict(homes, records.days[[0, 0]]).log_prices) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("plant", PLANTS)
def test_giveaway_is_found_in_any_form_despite_typos(plant):
    records = planted(PLANTS[plant])
    records.prices[:6] *= 10
    assert dropped(records) == ["extra"]


def test_price_per_area_is_found_when_the_area_is_an_attribute():
    records = planted(PLANTS["per square metre"])
    for home in records.homes:
        home["square_feet"] = home.pop("area") * 10.764
    assert "extra" in dropped(records)


def test_area_in_another_unit_is_kept_even_where_it_predicts_the_price_closely():
    records = planted(lambda home, price: round(home["area"] * 10.764))
    records.prices[:] = [home["area"] * (4000 + home["quality"] * 20) for home in records.homes]
    assert "extra" not in dropped(records)
