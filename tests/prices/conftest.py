import io

import pytest
from django.core.management import call_command
from django.db import transaction

from tests.api.conftest import Caller
from tests.prices import town


@pytest.fixture(scope="module")
def trained_town(django_db_setup, django_db_blocker):
    """Sales, homes on sale and rentals, with a live model that a module's tests share."""
    with django_db_blocker.unblock(), transaction.atomic():
        town.add_sales(200)
        town.add_listings(20, seed=1)
        town.add_listings(50, seed=2, offer="rent", scale=0.004)
        call_command("train", "prices", stdout=io.StringIO())
        yield
        transaction.set_rollback(True)


@pytest.fixture
def ask(client, db):
    headers = Caller(client, "portal").headers
    return lambda body: client.post("/api/v1/estimates/", body, content_type="application/json", headers=headers)
