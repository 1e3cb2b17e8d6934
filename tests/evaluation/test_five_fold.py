import numpy as np
import pytest
from django.core.management import CommandError

from recommender.learning.advice import Advisor
from recommender.learning.log import Log
from recommender.learning.papers.clicks import Popular
from recommender.learning.protocols import five_fold
from recommender.learning.protocols.generated import generate
from recommender.learning.protocols.studies import Study
from tests.evaluation.conftest import write


def study(log, **paths):
    items, _ = generate(24, 1)
    return Study(items, log, Advisor(items), 0, paths, list(paths))


def test_a_case_knows_first_halves_only_and_nothing_later():
    times = [0, 60, 120, 130, 9000, 20_000, 20_060, 20_120, 20_180]
    log = Log.of([1, 1, 1, 2, 1, 1, 1, 1, 1], range(9), times)
    cases = five_fold.cases_of(log, study(log))
    assert [(case.history.rows.tolist(), case.wanted) for case in cases] == [([0, 1], {2}), ([0, 1, 4, 5, 6], {7, 8})]
    assert [case.context.time for case in cases] == [120, 20_120]


def test_every_fold_gets_a_visitor_to_test_however_few_there_are():
    log = Log.of([*np.repeat(range(5), 2), *range(5, 100)], np.zeros(105), np.arange(105))
    folds = five_fold.folds_of(log, seed=3)
    assert sorted(folds[:10]) == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]
    assert np.bincount(folds).tolist() == [21] * 5


def test_no_visitor_is_tested_on_a_model_that_learned_from_them():
    """Each visitor goes to a place of their own, so a model that met them would put it in its top five."""
    log = Log.of(np.repeat(range(5), 4), np.repeat(range(10, 15), 4), np.arange(20))
    (table,) = five_fold.run(study(log, popular=f"{Popular.__module__}.Popular"))
    assert [estimate.mean for estimate in table.rows["popular"]] == [0] * 5


def test_each_method_is_tested_against_its_skip_gram_twin_or_else_the_first(pack, evaluate):
    tables = evaluate(pack, "--protocol=five-fold", "--methods=popular,cb-mean,m-tn,m-tn-skip-gram")
    means, tests = tables["Five folds by visitor (%)"], tables["Paired t-test"]
    assert list(means["m-tn"]) == ["Precision@5", "Recall@5", "F1@5", "MAP@5", "NDCG@5"]
    assert list(tests) == ["cb-mean − popular", "m-tn − m-tn-skip-gram"]
    ours, theirs = (float(means[name]["Recall@5"].split()[0]) for name in ("cb-mean", "popular"))
    difference, p_value = tests["cb-mean − popular"]["Recall@5"].split()
    assert float(difference) == pytest.approx(ours - theirs, abs=0.011)
    assert p_value.endswith("*")


def test_too_few_sessions_are_refused(pack, evaluate):
    for name, day in ("train", 1), ("test", 2):
        write(pack / f"{name}.csv", "visitor item time", [[n, n, f"2024-01-0{day}T00:00:00Z"] for n in range(9)])
    with pytest.raises(CommandError, match="Five folds need five visitors"):
        evaluate(pack, "--protocol=five-fold")
