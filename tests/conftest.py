"""Tests run on a throw-away PostgreSQL and Valkey of their own, whatever the environment points to."""

import atexit
import os
import shutil
import sys
import tempfile
from urllib.parse import urlsplit

import django
import pytest

home = tempfile.mkdtemp(prefix="hereabouts-tests-")
atexit.register(shutil.rmtree, home, ignore_errors=True)
for name in list(os.environ):
    if name.startswith("HEREABOUTS_") or name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
        del os.environ[name]
os.environ.update(
    DJANGO_SETTINGS_MODULE="hereabouts.settings",
    HEREABOUTS_HOME=home,
    HEREABOUTS_TILES="",
    SECRET_KEY="a key for tests only, which is as long as a real one: 0123456789",
)
django.setup()

from django.conf import settings  # noqa: E402
from django.core.cache import cache  # noqa: E402
from django.db import connection  # noqa: E402

from hereabouts.embedded.lease import running  # noqa: E402
from hereabouts.processes import Child  # noqa: E402
from recommender import engines  # noqa: E402
from tests.outside import local_server, push_service  # noqa: E402, F401


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this before it creates the test database."""
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    with running(settings.DATA_FOLDER, ["postgres"]):
        yield


@pytest.fixture(scope="session")
def django_db_keepdb():
    """The whole folder is thrown away, so the test database needs no dropping."""
    return True


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Processes that a test starts use the test database too."""
    database = connection.settings_dict
    os.environ["DATABASE_URL"] = f"postgres://postgres@/{database['HOST']}/{database['NAME']}"


@pytest.fixture(scope="session")
def valkey():
    with running(settings.DATA_FOLDER, ["valkey"]):
        yield


@pytest.fixture(autouse=True)
def empty_cache_and_queues(valkey):
    cache.clear()
    engines.forget()


@pytest.fixture
def worker(transactional_db):
    """A real Celery worker on both queues. Tasks wait in Valkey until it has started; its log is the test's output."""
    options = ["--queues=default,training", "--pool=threads", "--concurrency=4", "--loglevel=INFO"]
    child = Child("worker", [sys.executable, "-m", "celery", "--app=hereabouts.celery", "--quiet", "worker", *options])
    child.start()
    yield child
    child.kill()


@pytest.fixture
def browser():
    """One per test: Playwright runs an event loop, in which Django refuses queries unless told otherwise."""
    executable = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not executable:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(live_server, transactional_db, browser):
    """A page on the live server: `page.goto("/")`. A console error left in `page.errors` fails the test."""

    def is_outside(url):
        return urlsplit(url).hostname not in ("localhost", "127.0.0.1")

    def note_error(message):
        url = message.location["url"]
        if message.type == "error" and not (url and is_outside(url)):
            page.errors.append(f"{message.text} ({url})")

    context = browser.new_context(base_url=live_server.url)
    context.set_default_timeout(20_000)
    context.route(is_outside, lambda route: route.abort())
    page = context.new_page()
    page.errors = []
    page.on("console", note_error)
    page.on("pageerror", lambda error: page.errors.append(error.stack or str(error)))
    yield page
    context.close()
    assert page.errors == []
