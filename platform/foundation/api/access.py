"""Who is calling, what they may do, and how often."""

import time
from typing import TYPE_CHECKING, Any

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


class KeyRate(BaseThrottle):
    """Counts a key's requests in each minute of the clock, in the cache that all processes share."""

    def allow_request(self, request: "Request", view: Any) -> bool:
        key = key_of(request)
        if key.requests_per_minute is None:
            return True
        minute, self.second = divmod(int(time.time()), 60)
        counter = f"rate:{key.pk}:{minute}"
        try:
            count = cache.incr(counter)
        except ValueError:
            count = 1 if cache.add(counter, 1, 120) else cache.incr(counter)
        return count <= key.requests_per_minute

    def wait(self) -> int:
        return 60 - self.second
