"""Tests run on a throw-away PostgreSQL and Valkey of their own, whatever the environment points to."""

import atexit
import os
import shutil
import tempfile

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


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this before it creates the test database."""
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    with running(settings.DATA_FOLDER, ["postgres"]):
        yield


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
