import uuid
from types import SimpleNamespace

import pytest

from tests.api.conftest import agency, caller, rival  # noqa: F401
from tests.tourism import paris


@pytest.fixture
def town(db):
    paris.build()


@pytest.fixture
def visitor():
    return uuid.uuid4()


@pytest.fixture
def clock(monkeypatch):
    """Set `clock.now` to move the site's time."""
    clock = SimpleNamespace(now=paris.WEDNESDAY)
    monkeypatch.setattr("django.utils.timezone.now", lambda: clock.now)
    return clock
