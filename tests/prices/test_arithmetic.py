import numpy as np
import pytest

from listings.valuation.model.accuracy import Accuracy
from listings.valuation.model.kriging import Kernels
from listings.valuation.model.trend import MOST_CARRIED, Trend


@pytest.mark.parametrize("seed", range(3))
def test_kernel_gradient_matches_finite_differences(seed):
    random = np.random.default_rng(seed)
    cases = [random.normal(size=shape) for shape in [(4, 5), 4, (4, 7, 5), (4, 7)]]
    point = random.normal(-1, 0.3, 3 * 5 + 4)
    steps = 1e-6 * np.eye(len(point))
    slopes = [(Kernels.of(point + step).loss(*cases)[0] - Kernels.of(point - step).loss(*cases)[0]) for step in steps]
    assert Kernels.of(point).loss(*cases)[1] == pytest.approx(np.array(slopes) / 2e-6, abs=1e-5)


def trend(growth):
    random = np.random.default_rng(0)
    days = random.integers(730, size=5000)
    return Trend.fit(days, growth * days / 365 + random.normal(0, 0.1, len(days)))


@pytest.mark.parametrize("growth", [-0.06, 0, 0.06])
def test_trend_is_found_and_carried_forward(growth):
    start, end, later = trend(growth).level(np.array([0, 729, 729 + 182]))
    assert end - start == pytest.approx(2 * growth, abs=0.02)
    assert later - end == pytest.approx(growth / 2, abs=0.012)


def test_boom_is_carried_forward_only_up_to_the_cap():
    end, later = trend(0.4).level(np.array([729, 729 + 1000]))
    assert later - end == pytest.approx(MOST_CARRIED)


def test_ratio_study_of_a_worked_example():
    prices, estimates = np.array([100.0, 200, 400]), np.array([110.0, 200, 320])
    found = Accuracy.of(prices, estimates, estimates * 0.85, estimates * 1.15)
    assert (found.median_error, found.median_ratio, found.cod) == pytest.approx((10, 1, 10))
    assert found.in_range == pytest.approx(200 / 3)
    assert found.prd == pytest.approx((2.9 / 3) / 0.9)
    assert found.prb == pytest.approx(np.polyfit(np.log2([105, 200, 360]), [0.1, 0, -0.2], 1)[0])
