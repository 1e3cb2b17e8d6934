import sys

import pytest
from django.db import OperationalError
from django.http import JsonResponse
from django.urls import path

from hereabouts import urls


def describe(request):
    browser_parts = [name for name in ("session", "user", "LANGUAGE_CODE") if hasattr(request, name)]
    return JsonResponse({"browser_parts": browser_parts, "address": request.META["REMOTE_ADDR"]})


def without_database(request):
    raise OperationalError("connection refused")


urlpatterns = [
    path("api/v1/describe/", describe, name="describe"),
    path("api/v1/broken/", without_database),
    path("describe/", describe),
    *urls.urlpatterns,
]


@pytest.fixture(autouse=True)
def these_urls(settings, db):
    settings.ROOT_URLCONF = sys.modules[__name__]


def test_api_skips_the_middleware_for_browsers(client):
    assert client.get("/describe/").json()["browser_parts"] == ["session", "user", "LANGUAGE_CODE"]
    assert client.get("/api/v1/describe/").json()["browser_parts"] == []


def test_api_errors_are_json(client):
    assert "slash" in client.get("/api/v1/describe").json()["detail"]
    reply = client.get("/api/v1/broken/")
    assert (reply.status_code, reply["Retry-After"]) == (503, "2")


@pytest.mark.parametrize(("proxies", "address"), [(0, "127.0.0.1"), (1, "192.0.2.2"), (2, "192.0.2.1")])
def test_only_what_our_proxies_say_of_the_address_is_believed(client, settings, proxies, address):
    settings.PROXIES = proxies
    reply = client.get("/describe/", headers={"X-Forwarded-For": "192.0.2.9, 192.0.2.1, 192.0.2.2"})
    assert reply.json()["address"] == address


def test_only_the_admin_may_evaluate_script_text(client):
    assert client.get("/describe/")["Content-Security-Policy"].endswith("script-src 'self'")
    assert client.get("/admin/login/")["Content-Security-Policy"].endswith("script-src 'self' 'unsafe-eval'")


def test_health_check_answers_by_any_host_name_and_over_http(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz", headers={"Host": "web-3.internal"}).status_code == 200


def test_metrics_need_their_token(client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "open sesame"
    assert client.get("/metrics", headers={"Authorization": "Bearer guess"}).status_code == 401
    client.get("/api/v1/describe/")
    text = client.get("/metrics", headers={"Authorization": "Bearer open sesame"}).text
    assert 'hereabouts_request_seconds_count{status="200",view="describe"}' in text
    assert 'hereabouts_tasks_waiting{queue="training"} 0.0' in text
