import pytest
from django.core.exceptions import ValidationError
from py_vapid import Vapid

from foundation import push

MESSAGE = push.Message("Musée Rodin", "Indoors, 6 min walk", "/places/rodin/")


def test_a_message_arrives_encrypted_for_the_browser_and_signed_by_the_site(push_service):
    assert push.send(push_service.subscription, MESSAGE, seconds_to_live=600) is push.Outcome.SENT
    (request,), (message,) = push_service.requests, push_service.messages()
    assert (message["title"], message["url"], request.headers["TTL"]) == ("Musée Rodin", "/places/rodin/", "600")
    assert request.headers["Authorization"].endswith(f"k={push.public_key()}")
    assert Vapid.verify(request.headers["Authorization"])


@pytest.mark.parametrize(("status", "outcome"), [(410, "gone"), (404, "gone"), (503, "failed"), (307, "failed")])
def test_a_refusal_is_told_apart_from_a_lapsed_subscription_and_no_redirect_is_followed(push_service, status, outcome):
    push_service.status, push_service.headers = status, {"Location": f"{push_service.url}/elsewhere"}
    assert push.send(push_service.subscription, MESSAGE).value == outcome
    assert len(push_service.requests) == 1


def test_only_known_push_services_are_accepted(push_service, settings):
    def clean(endpoint):
        return push.clean_subscription(push_service.subscription | {"endpoint": endpoint})["endpoint"]

    for known in ["https://fcm.googleapis.com/fcm/send/a:b", "https://wns2-par02p.notify.windows.com/w/?token=a%2b"]:
        assert clean(known) == known
    for other in [
        "https://push.example/a",
        "https://fcm.googleapis.com.example/a",
        "https://web.push.apple.com@a.example/a",
    ]:
        with pytest.raises(ValidationError, match="not a known push service"):
            clean(other)

    settings.PUSH_SERVICE = ""
    assert push.send(push_service.subscription, MESSAGE) is push.Outcome.GONE
    assert push_service.requests == []


@pytest.mark.parametrize("keys", [None, {}, {"p256dh": "AAAA", "auth": "AAAA"}, {"p256dh": 1, "auth": 2}])
def test_a_subscription_with_bad_keys_is_refused(push_service, keys):
    with pytest.raises(ValidationError, match="valid p256dh and auth"):
        push.clean_subscription(push_service.subscription | {"keys": keys})
