"""Who is calling, what they may do, and how often."""

import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from django.core.cache import cache
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import BasePermission
from rest_framework.throttling import BaseThrottle

from foundation import revisions
from foundation.models import ApiKey

if TYPE_CHECKING:
    from rest_framework.request import Request


@revisions.cached
def valid_keys() -> dict[str, ApiKey]:
    return {key.digest: key for key in ApiKey.objects.filter(revoked_at=None).select_related("partner")}


def key_of(request: "Request") -> ApiKey:
    assert isinstance(request.auth, ApiKey)
    return request.auth


def require(request: "Request", scope: str) -> None:
    if scope not in key_of(request).scopes:
        raise PermissionDenied(f"This key lacks the scope '{scope}'. The site's operator can add it.")


class KeyAuthentication(BaseAuthentication):
    """`request.auth` is the `ApiKey`. The API has no users, and no request passes without a key."""

    def authenticate(self, request: "Request") -> tuple[None, ApiKey]:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed("Send your key in the header 'Authorization: Bearer KEY'.")
        if key := valid_keys().get(ApiKey.digest_of(secret.strip())):
            return None, key
        raise AuthenticationFailed("This key is unknown or revoked.")

    def authenticate_header(self, request: "Request") -> str:
        return "Bearer"


class HasScope(BasePermission):
    def has_permission(self, request: "Request", view: Any) -> bool:
        require(request, view.scope_for(request.method))
        return True


@dataclass(slots=True)
class Tally:
    minute: int
    shared: int = 0  # every process's count, when this one last reported
    unreported: int = 0


class KeyRate(BaseThrottle):
    """Counts a key's requests in each minute of the clock, in the cache that all processes share.

    A trip to the cache costs a tenth of a recommendation, so a process reports in thousandths of the limit.
    """

    tallies: ClassVar[dict[int, Tally]] = {}
    lock = threading.Lock()

    def allow_request(self, request: "Request", view: Any) -> bool:
        key = key_of(request)
        if (limit := key.requests_per_minute) is None:
            return True
        minute, self.second = divmod(int(time.time()), 60)
        with self.lock:
            if not (tally := self.tallies.get(key.pk)) or tally.minute != minute:
                tally = self.tallies[key.pk] = Tally(minute)
            tally.unreported += 1
            if tally.unreported < limit // 1000:
                return tally.shared + tally.unreported <= limit
            count, tally.unreported = tally.unreported, 0
        tally.shared = total = add_to(f"rate:{key.pk}:{minute}", count)
        return total <= limit

    def wait(self) -> int:
        return 60 - self.second


def add_to(counter: str, count: int) -> int:
    try:
        return cache.incr(counter, count)
    except ValueError:
        return count if cache.add(counter, count, 120) else cache.incr(counter, count)
