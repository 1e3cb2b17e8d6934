import pytest

from benchmarks.sites import Site, contents

RUN_TIME_TABLE = """
CREATE TABLE made_at_run_time (id int, embedding vector(2), photo bytea);
INSERT INTO made_at_run_time VALUES (1, '[0.1,2]', '\\x00ff5c2e0a');
CREATE INDEX ON made_at_run_time USING hnsw (embedding vector_ip_ops);
"""
ONE_LISTING = "from listings.models import Listing; Listing.objects.create(key='a', title='Café\\n\\\\.\\n')"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("original") / "site", HEREABOUTS_WEB_WORKERS="1")
    with site.running("web"):
        site.python(ONE_LISTING)
        site.sql(RUN_TIME_TABLE)
        site.run("backup", site.home / "site.backup")
        return site.home / "site.backup", contents(site)


@pytest.fixture(scope="module")
def other_site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("other") / "site", HEREABOUTS_WEB_WORKERS="1")
    with site.running("web"):
        yield site


def test_backup_is_its_owners_alone(original):
    assert original[0].stat().st_mode & 0o777 == 0o600


def test_running_site_gets_every_row_and_is_then_not_overwritten(original, other_site):
    file, rows = original
    other_site.run("restore", file)
    assert other_site.is_healthy()
    assert contents(other_site) == rows
    assert "already holds data" in other_site.attempt("restore", file).stderr


def test_backup_cut_short_changes_nothing(original, other_site, tmp_path):
    other_site.sql("CREATE TABLE still_here AS SELECT 1")
    before = contents(other_site)
    (tmp_path / "cut").write_bytes(original[0].read_bytes()[:-40])
    done = other_site.attempt("restore", tmp_path / "cut", "--replace")
    assert done.returncode == 1 and "end of file" in done.stderr
    assert contents(other_site) == before
    other_site.sql("DROP TABLE still_here")


def test_other_file_is_refused(other_site):
    assert "not a backup" in other_site.attempt("restore", __file__).stderr
