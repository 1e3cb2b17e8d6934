"""Web Push: check a browser's subscription, and send it an encrypted message.

In the browser, `static/foundation/push.js` subscribes and `push-worker.js` shows the message.
"""

import base64
import enum
import json
import logging
import re
from dataclasses import asdict, dataclass
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac
from django.utils.text import Truncator
from django.utils.translation import gettext as _

logger = logging.getLogger(__name__)

# The server posts to whatever address a subscription names, so only these may be named.
KNOWN_SERVICES = re.compile(
    r"https://(fcm\.googleapis\.com|jmt17\.google\.com|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]+\.push\.apple\.com|[a-z0-9-]+\.notify\.windows\.com)"
)
ENDPOINT = re.compile(r"(https?://[a-z0-9.:-]+)/[!-~]{1,2000}")


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    url: str
    # A message replaces an earlier one with the same tag on the visitor's screen.
    tag: str = ""
    # If given, the notification has a button that posts here, without cookies or a CSRF token.
    stop_url: str = ""


class Outcome(enum.Enum):
    SENT = "sent"
    GONE = "gone"  # Delete the subscription: it will never work again.
    FAILED = "failed"


def clean_subscription(value: Any) -> dict[str, Any]:
    """What to store of a browser's `PushSubscription.toJSON()`. Raises ValidationError."""
    try:
        endpoint, point, secret = value["endpoint"], value["keys"]["p256dh"], value["keys"]["auth"]
        address = ENDPOINT.fullmatch(endpoint)
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decode(point))
        if (len(_decode(point)), len(_decode(secret))) != (65, 16):
            raise ValueError
    except (TypeError, KeyError, ValueError):
        raise ValidationError(_("A subscription needs an endpoint and valid p256dh and auth keys.")) from None
    if not address or not (KNOWN_SERVICES.fullmatch(address[1]) or address[1] == settings.PUSH_SERVICE):
        raise ValidationError(_("The subscription's endpoint is not a known push service."))
    return {"endpoint": endpoint, "keys": {"p256dh": _encode(_decode(point)), "auth": _encode(_decode(secret))}}


def public_key() -> str:
    """The `applicationServerKey` that a page subscribes with."""
    return _encode(_private_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def send(subscription: dict[str, Any], message: Message, *, seconds_to_live: int = 86_400) -> Outcome:
    """Call this from a task: the push service may take seconds to answer."""
    import requests
    from py_vapid import Vapid
    from pywebpush import WebPushException, webpush

    try:
        subscription = clean_subscription(subscription)
    except ValidationError:
        return Outcome.GONE
    # A push service takes 4 KB at most.
    shortened = {"title": Truncator(message.title).chars(100), "body": Truncator(message.body).chars(300)}
    with requests.Session() as session:
        session.max_redirects = 0
        try:
            webpush(
                subscription,
                json.dumps(asdict(message) | shortened | {"stop_label": _("Stop these")}, ensure_ascii=False).encode(),
                vapid_private_key=Vapid(_private_key(), conf={"no-strict": True}),
                vapid_claims={"sub": _contact()},
                ttl=seconds_to_live,
                timeout=10,
                requests_session=session,
            )
        except (WebPushException, requests.RequestException) as error:
            status = getattr(error.response, "status_code", None)
            if status in (404, 410):
                return Outcome.GONE
            # The error's own text holds the endpoint, which identifies a browser.
            logger.warning("A push was not accepted: %s", status or type(error).__name__)
            return Outcome.FAILED
    return Outcome.SENT


def _contact() -> str:
    return settings.SITE_URL if settings.SITE_URL.startswith("https:") else f"mailto:{settings.DEFAULT_FROM_EMAIL}"


def _private_key() -> ec.EllipticCurvePrivateKey:
    """Made from the site's secret key, so it is the same in every process and after a restore."""
    digest = salted_hmac("foundation.push", "vapid", algorithm="sha256").digest()
    return ec.derive_private_key(int.from_bytes(digest[:31]) + 1, ec.SECP256R1())


def _encode(value: bytes) -> str:
    return base64.urlsafe_b64encode(value).rstrip(b"=").decode()


def _decode(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")
