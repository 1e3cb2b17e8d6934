from datetime import date, timedelta

import numpy as np
import pytest

from listings.valuation.model import storage
from listings.valuation.model.answers import LOCATION, Refusal
from listings.valuation.model.methods import METHODS
from listings.valuation.model.records import Records, TooLittleData
from listings.valuation.model.training import train
from listings.valuation.model.valuer import Valuer
from tests.prices.town import CENTRE, FLAT, LAST_DAY, records, rows, worth


@pytest.fixture(scope="module")
def model():
    return train(records(300))[0]


def estimate(model, home, at=LAST_DAY):
    return model.estimate([home], [at])[0]


def width(found):
    return found.high / found.low


def errors(valuer, unseen):
    return abs(valuer.predict(unseen.homes, unseen.days).log_prices - np.log([worth(home) for home in unseen.homes]))


@pytest.mark.parametrize("told", [tuple(FLAT), (*CENTRE, "area")])
def test_range_from_300_homes_holds_about_four_prices_in_five(model, told):
    unseen = rows(600, seed=1)
    found = model.estimate([{name: row[1][name] for name in told} for row in unseen], [row[3] for row in unseen])
    held = [each.low <= row[2] <= each.high for each, row in zip(found, unseen, strict=True) if each != Refusal.SIZE]
    assert 0.72 <= np.mean(held) <= 0.88


def test_range_widens_with_fewer_facts_and_with_time(model):
    assert width(estimate(model, CENTRE)) > width(estimate(model, CENTRE | {"area": 80})) > width(estimate(model, FLAT))
    assert width(estimate(model, FLAT, LAST_DAY + timedelta(700))) > width(estimate(model, FLAT))


def test_factors_add_up_to_the_price_and_point_the_right_way(model):
    found = estimate(model, FLAT | {"area": 130, "quality": 1, "longitude": 5.025})
    assert found.typical + sum(found.factors.values()) == pytest.approx(found.price)
    assert found.factors["area"] > 0 > found.factors["quality"]
    assert found.factors[LOCATION] > 0


def test_a_guessed_value_is_not_given_as_a_factor(model):
    assert "quality" not in estimate(model, CENTRE | {"area": 130}).factors


@pytest.mark.parametrize("value", [900, "ask", float("nan"), float("inf"), 10**400, [1], {"a": 1}])
def test_implausible_value_counts_as_unknown(model, value):
    assert estimate(model, FLAT | {"quality": value}).price == estimate(model, FLAT | {"quality": None}).price


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"latitude": 46.0}, Refusal.TOO_FAR),
        ({"latitude": None}, Refusal.NO_POSITION),
        ({"area": 3000}, Refusal.SIZE),
        ({"area": 4}, Refusal.SIZE),
        ({"property_type": "castle"}, Refusal.TYPE),
    ],
)
def test_home_far_outside_the_data_is_declined(model, change, reason):
    assert estimate(model, FLAT | change) == reason


def test_date_far_outside_the_data_is_declined(model):
    assert estimate(model, FLAT, LAST_DAY + timedelta(1200)) == Refusal.DATE


def test_thirty_prices_make_a_model_and_fewer_do_not():
    assert estimate(train(records(30))[0], FLAT).price == pytest.approx(worth(FLAT), rel=0.25)
    with pytest.raises(TooLittleData, match="fewer than 30"):
        train(records(29))


def test_token_prices_and_typos_do_not_bend_the_model():
    spoiled = rows(400)
    for row, factor in zip(spoiled, [1e-5] * 60 + [10, 0.1, 1000] * 8, strict=False):
        row[2] *= factor
    valuer = Valuer.fit(Records.of(spoiled), "blend")
    assert valuer.keys.tolist() == list(range(84, 400))
    assert np.median(errors(valuer, records(200, seed=1))) < 0.04


def test_mistyped_year_does_not_stretch_the_market():
    dated = rows(100)
    dated[0][3], dated[1][3] = date(1024, 5, 1), date(2204, 5, 1)
    assert Valuer.fit(Records.of(dated), "blend").keys.tolist() == list(range(2, 100))


def test_default_beats_each_of_the_papers_baselines():
    known, unseen = records(400), records(200, seed=1)
    error = {method: np.median(errors(Valuer.fit(known, method), unseen)) for method in METHODS}
    assert error["blend"] < error["forest"] < error["tree"] < 0.2
    assert error["blend"] < error["linear"] < 0.2


def test_stored_model_gives_the_same_estimate(model):
    before, after = estimate(model, FLAT), estimate(storage.load(*storage.dump(model)), FLAT)
    assert (before.price, before.low, before.factors) == (after.price, after.low, after.factors)


def test_stays_are_valued_with_no_area_or_bedrooms():
    stays = rows(200)
    for row in stays:
        row[2] /= row[1]["area"] * 40
        row[1] = {name: row[1][name] for name in (*CENTRE, "property_type")}
    found = Valuer.fit(Records.of(stays), "blend").predict(
        [CENTRE | {"property_type": "flat"}], np.full(1, LAST_DAY.toordinal())
    )
    assert np.exp(found.log_prices[0]) == pytest.approx(100, rel=0.12)


@pytest.mark.parametrize("mapped", [True, False])
def test_place_names_stand_in_for_coordinates(mapped):
    named = rows(300)
    for row in named:
        row[1]["neighbourhood"] = "East" if row[1]["longitude"] > 5 else "West"
        if not mapped:
            del row[1]["latitude"], row[1]["longitude"]
    homes = [FLAT | {"latitude": None, "neighbourhood": name} for name in ("east", "WEST")]
    found = Valuer.fit(Records.of(named), "blend").predict(homes, np.full(2, LAST_DAY.toordinal()))
    assert not found.refusals.any()
    assert found.log_prices[0] - found.log_prices[1] == pytest.approx(0.24, abs=0.1)


def test_members_of_a_list_are_priced():
    furnished = rows(300)
    for row in furnished:
        row[1]["amenities"] = ["Lift", "Pool"] if row[0] % 3 == 0 else ["Lift"]
        row[2] *= 1.3 if row[0] % 3 == 0 else 1
    homes = [FLAT | {"amenities": ["pool"]}, FLAT | {"amenities": ["lift"]}]
    found = Valuer.fit(Records.of(furnished), "blend").predict(homes, np.full(2, LAST_DAY.toordinal())).log_prices
    assert np.exp(found[0] - found[1]) == pytest.approx(1.3, abs=0.08)


@pytest.mark.parametrize("kept", [(), ("area",), tuple(CENTRE)])
def test_any_few_columns_and_a_single_day_will_do(kept):
    bare = [[key, {name: home[name] for name in kept}, price, LAST_DAY] for key, home, price, _ in rows(60)]
    found = estimate(train(Records.of(bare))[0], FLAT)
    assert found.low < worth(FLAT) < found.high


def test_market_with_one_price_gives_that_price():
    same = [[key, home, 500, day] for key, home, _, day in rows(40)]
    assert estimate(train(Records.of(same))[0], FLAT).price == pytest.approx(500, rel=0.01)


def test_listed_homes_own_price_never_moves_its_estimate():
    def valued(factor):
        asking = rows(60)
        asking[7][2] *= factor
        asking.append([60, *asking[7][1:]])  # the same home, from a second agent
        model = train(Records.of(asking), listed=np.ones(61, dtype=bool))[0]
        return [each.price for each in model.estimate([asking[7][1]] * 3, [LAST_DAY] * 3, [7, 60, None])]

    assert len({*valued(1), *valued(1.4)}) == 1
