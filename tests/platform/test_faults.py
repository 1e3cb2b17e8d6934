"""The quick part of benchmarks/faults.py, on a site too small to need much training."""

import pytest

from benchmarks.faults import inflict, site_under_load


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with site_under_load(tmp_path_factory.mktemp("faults"), listings=100, clickers=1) as rig:
        yield rig


@pytest.mark.parametrize("part", ["web", "valkey", "postgres"])
def test_nothing_acknowledged_is_lost_when_killed(rig, part):
    result = inflict(rig, part)
    assert result["passed"], result
