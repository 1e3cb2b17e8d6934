import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import ndcg_score

from recommender.learning.protocols.metrics import Estimate, list_metrics, paired_p_value


def test_independent_values_get_students_interval():
    values = np.random.default_rng(0).random(12)
    interval = stats.ttest_1samp(values, 0).confidence_interval()
    assert Estimate.of(values).margin == pytest.approx((interval.high - interval.low) / 2)


def test_repeating_each_visitors_case_does_not_narrow_the_interval():
    values = np.random.default_rng(0).random(12)
    repeated = Estimate.of(np.repeat(values, 50), np.repeat(np.arange(12), 50))
    assert repeated.margin == pytest.approx(Estimate.of(values).margin)


def test_the_interval_holds_the_truth_95_times_in_100_for_correlated_cases():
    random, held = np.random.default_rng(0), []
    for _ in range(600):
        visitors = np.repeat(np.arange(150), random.integers(1, 30, 150))
        hits = random.random(len(visitors)) < random.beta(1, 1, 150)[visitors]
        estimate = Estimate.of(hits.astype(float), visitors)
        held.append(abs(estimate.mean - 0.5) <= estimate.margin)
    assert np.mean(held) == pytest.approx(0.95, abs=0.025)


def test_one_visitor_gives_no_interval():
    assert np.isnan(Estimate.of(np.array([0.0, 1.0]), np.array([7, 7])).margin)


def test_the_five_metrics_of_a_worked_list():
    precision, recall, f1, average_precision, _ = list_metrics([8, 1, 9, 2, 7], {1, 2, 3}, 5)
    assert (precision, recall, f1) == pytest.approx((2 / 5, 2 / 3, 1 / 2))
    assert average_precision == pytest.approx((1 / 2 + 2 / 4) / 3)
    assert list_metrics([], {1}, 5).tolist() == [0] * 5
    assert list_metrics([1, 2, 3, 4, 5], set(range(10)), 5) == pytest.approx([1, 0.5, 2 / 3, 1, 1])


@pytest.mark.parametrize("seed", range(10))
def test_ndcg_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    scores, wanted = random.random(12), set(random.integers(12, size=seed + 1).tolist())
    expected = ndcg_score([[row in wanted for row in range(12)]], [scores], k=5)
    assert list_metrics(np.argsort(-scores).tolist(), wanted, 5)[4] == pytest.approx(expected)


def test_the_paired_test_agrees_with_scipy():
    first, second = np.random.default_rng(0).random((2, 5))
    assert paired_p_value(first, second) == pytest.approx(stats.ttest_rel(first, second).pvalue)
    assert paired_p_value(first, first) == 1
