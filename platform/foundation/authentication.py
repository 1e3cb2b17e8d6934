from typing import TYPE_CHECKING

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed

from foundation import revisions
from foundation.models import ApiKey

if TYPE_CHECKING:
    from rest_framework.request import Request


@revisions.cached
def valid_keys() -> dict[str, ApiKey]:
    return {key.digest: key for key in ApiKey.objects.filter(revoked_at=None).select_related("partner")}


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
