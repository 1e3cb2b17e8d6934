import os
import re
import socket

import pytest
import requests

from benchmarks.sites import Site, eventually, have_ended, kill, programs_under


def sign_in(site, password):
    browser = requests.Session()
    browser.get(f"{site.url}/admin/login/")
    form = {"username": "admin", "password": password, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    assert browser.post(f"{site.url}/admin/login/", form, allow_redirects=False).status_code == 302
    return browser


def test_site_starts_again_after_kill_9_and_then_stops_cleanly(tmp_path):
    site = Site(tmp_path / ("a folder with spaces, and a path too long for a socket " * 2), HEREABOUTS_WEB_WORKERS="1")
    with site.running() as up:
        browser = sign_in(site, re.search(r"password \(shown only now\): (\S+)", site.log.read_text())[1])
        assert "running already" in site.attempt("up", "--port", site.port).stderr
        eventually(lambda: programs_under(up, "beat"))
        orphans = programs_under(up, "")
        up.kill()
        eventually(lambda: have_ended(orphans))

    with site.running() as up:
        assert browser.get(f"{site.url}/admin/", allow_redirects=False).status_code == 200, "the secret key is kept"
        assert site.log.read_text().count("password") == 1
        for word in ["embedded.keeper", "beat"]:
            killed = kill(up, word)
            eventually(lambda: have_ended(killed) and programs_under(up, word))  # noqa: B023
        eventually(lambda: len(programs_under(up, "embedded.keeper")) == 2 and programs_under(up, "valkey-server"))
        eventually(site.is_healthy)
        everything = programs_under(up, "")
    assert up.returncode == 0
    assert have_ended(everything)


def test_busy_port_gets_a_one_line_cause(tmp_path):
    site = Site(tmp_path / "site")
    with socket.create_server(("127.0.0.1", site.port), reuse_port=True):
        done = site.attempt("up", "--port", site.port)
    assert done.returncode == 1
    assert done.stderr == f"Cannot use port {site.port} on 127.0.0.1 (Address already in use): try --port.\n"


def test_folder_of_another_postgresql_major_is_refused_with_the_step_to_take(tmp_path):
    (tmp_path / "site/postgres").mkdir(parents=True)
    (tmp_path / "site/postgres/PG_VERSION").write_text("16\n")
    site = Site(tmp_path / "site")
    for done in (site.attempt("up", "--port", site.port), site.attempt("create_api_key", "portal")):
        assert done.returncode == 1
        assert re.fullmatch(r".*PostgreSQL 16.*hereabouts backup FILE.*hereabouts restore FILE.*\n", done.stderr)
    assert [file.name for file in (tmp_path / "site/postgres").iterdir()] == ["PG_VERSION"]


@pytest.mark.parametrize(("variable", "cause"), [("DATABASE_URL", "database"), ("REDIS_URL", "REDIS_URL")])
def test_outside_server_that_does_not_answer_gets_a_one_line_cause(tmp_path, db, variable, cause):
    site = Site(tmp_path / "site", DATABASE_URL=os.environ["DATABASE_URL"])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        scheme = "postgres" if variable == "DATABASE_URL" else "redis"
        site.environment[variable] = f"{scheme}://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/0"
        done = site.attempt("up", "--port", site.port)
    assert done.returncode == 1
    assert cause in done.stderr and done.stderr.count("\n") == 1 and "hunter2" not in done.stderr
