"""`python -m recommender.learning`."""

import subprocess
import sys

import pytest

from recommender.learning.protocols.packs import read_pack
from recommender.learning.protocols.studies import CannotEvaluate
from tests.evaluation.conftest import read_tables

ABSENT = ["django", "psycopg", "rich", "tzfpy", "safetensors", "orjson", "matplotlib", "lightgbm"]


def benchmark(*arguments):
    script = f"""import runpy, sys; sys.modules.update(dict.fromkeys({ABSENT}))
runpy.run_module("recommender.learning", run_name="__main__")"""
    done = subprocess.run([sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_trains_on_generated_data_with_only_the_numerical_libraries():
    printed = benchmark("--items=120", "--events=800", "--methods=profile-learner,popular")
    assert printed.startswith("Generated data")
    assert "Device: " in printed
    tables = read_tables(printed)
    assert float(tables["Cost"]["profile-learner"]["Training (CPU s)"]) > 0
    learner, popular = (float(row["Recall@20"].split()[0]) for row in tables["discover: summary (%)"].values())
    assert learner > 2 * popular


def test_it_agrees_with_evaluate_on_a_pack(pack, evaluate):
    ours, theirs = read_tables(benchmark(pack, "--methods=item-knn")), evaluate(pack, "--methods=item-knn")
    for title in "discover: summary (%)", "next: summary (%)":
        assert ours[title] == theirs[title]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("visitor;item;time\na;1;2024-01-01\n", "no column 'visitor'. Read with commas"),
        ("visitor,item,time\na,,2024-01-01\n", "must have a value for item"),
        ("visitor,item,time\na,absent,2024-01-01\n", "unknown item 'absent'"),
        ("visitor,item,time,type\na,1,2024-01-01,poke\n", "unknown type 'poke'"),
        ("visitor,item,time\na,1,yesterday\n", "yesterday"),
    ],
)
def test_an_untidy_pack_is_refused_with_its_cause(pack, text, message):
    (pack / "test.csv").write_text(text)
    with pytest.raises(CannotEvaluate, match=message):
        read_pack(pack, "UTC")
