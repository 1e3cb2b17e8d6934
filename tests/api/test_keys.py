import io
import re

import pytest
from django.core.management import CommandError, call_command

from foundation.models import ApiKey, Partner, Scope

KEYS = "/admin/foundation/apikey/"
pytestmark = pytest.mark.django_db


def create(*arguments):
    call_command("create_api_key", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue().split()[-1]


def status(client, secret):
    return client.get("/api/v1/listings/", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_command_prints_a_working_key_last_and_stores_only_its_digest(client):
    secret = create("Agency")
    key = ApiKey.objects.values().get()
    assert status(client, secret) == 200
    assert (key["scopes"], key["requests_per_minute"]) == (Scope.values, 600)
    assert secret[10:] not in str(key)


def test_command_narrows_scopes_lifts_the_limit_and_reuses_the_partner(client):
    create("Agency")
    assert status(client, create("Agency", "--scope=events", "--scope=recommend", "--unlimited")) == 403
    assert ApiKey.objects.get(requests_per_minute=None).scopes == ["events", "recommend"]
    assert Partner.objects.count() == 1


@pytest.mark.parametrize("name", [" ", "x" * 101])
def test_command_refuses_a_name_that_cannot_be_stored(name):
    with pytest.raises(CommandError, match="partner's name"):
        create(name)


def test_admin_shows_a_secret_once_and_changes_hold_from_the_next_request(admin_client, client):
    partner = Partner.objects.create(name="Agency")
    reply = admin_client.post(f"{KEYS}add/", {"partner": partner.pk, "scopes": ["read"], "requests_per_minute": 60})
    [secret] = re.findall(r"hk_[\w-]{43}", reply.text)
    assert "no-store" in reply["Cache-Control"]
    assert status(client, secret) == 200

    key = ApiKey.objects.get()
    for page in (KEYS, f"{KEYS}{key.pk}/change/", f"{KEYS}{key.pk}/history/", "/admin/foundation/partner/"):
        reply = admin_client.get(page)
        assert reply.status_code == 200
        assert secret not in reply.text

    admin_client.post(f"{KEYS}{key.pk}/change/", {"scopes": ["events"]})
    assert status(client, secret) == 403
    admin_client.post(KEYS, {"action": "revoke", "_selected_action": key.pk})
    assert status(client, secret) == 401
