from typing import ClassVar

from django.urls.converters import StringConverter, register_converter
from rest_framework.views import APIView

from foundation.api.access import key_of
from foundation.models import Scope


class Endpoint(APIView):
    """Keys, rate limits, JSON and errors come from the REST_FRAMEWORK setting."""

    scope: ClassVar[Scope]
    scope_to_change: ClassVar[Scope | None] = None  # needed instead by every method but GET
    http_method_names = ["get", "post", "put", "patch", "delete"]

    @classmethod
    def scope_for(cls, method: str) -> Scope:
        return cls.scope if method == "GET" else cls.scope_to_change or cls.scope

    @property
    def partner(self) -> int:
        """The caller's primary key."""
        return key_of(self.request).partner_id


class Id(StringConverter):
    """An id in an address. Feeds use slashes in theirs, and PostgreSQL stores no NUL."""

    regex = r"[^\x00]{1,200}"


register_converter(Id, "id")
