import pytest

from hereabouts.web import login


def test_operator_signs_in_with_a_browser(page, admin_user):
    page.goto("/admin/")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", "password")
    page.click("[type=submit]")
    page.wait_for_url("**/admin/")
    assert page.get_by_role("link", name="Users").count() > 0


def attempt(client, password, address="192.0.2.1"):
    client.cookies.clear()
    return client.post("/admin/login/", {"username": "admin", "password": password}, REMOTE_ADDR=address).status_code


@pytest.mark.parametrize("broker", ["up", "down"])
def test_ten_failures_shut_out_an_address_but_not_the_owner(client, admin_user, settings, tmp_path, broker):
    if broker == "down":
        settings.CACHES = {"default": settings.CACHES["default"] | {"LOCATION": f"unix://{tmp_path}/absent.sock"}}
    assert [attempt(client, "guess") for _ in range(11)] == [200] * 10 + [429]
    assert attempt(client, "password") == 429
    assert attempt(client, "password", "192.0.2.2") == 302


def test_failures_from_many_addresses_shut_the_account(client, admin_user, monkeypatch):
    monkeypatch.setitem(login.LIMITS, "account", 3)
    assert [attempt(client, "guess", f"192.0.2.{n}") for n in range(4)] == [200, 200, 200, 429]


def test_successful_logins_are_not_counted(client, admin_user):
    assert {attempt(client, "password") for _ in range(12)} == {302}
