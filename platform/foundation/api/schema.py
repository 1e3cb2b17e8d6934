"""Adds what the conventions promise to each operation of the OpenAPI schema."""

from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension

from foundation.api.errors import Error

ALWAYS = {
    400: "A field or parameter is wrong.",
    401: "The key is missing, unknown or revoked.",
    403: "The key lacks the scope, or the record is not yours.",
    429: "The key has used its requests for this minute.",
}
WITH_ID = {404: "Nothing that you may see has this id."}
WITH_BODY = {413: "The body is too large.", 415: "The body is not JSON."}
RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}}


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = "foundation.api.access.KeyAuthentication"
    name = "key"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer", "description": "A key from the site's operator."}


class AutoSchema(openapi.AutoSchema):
    def get_operation(self, path: str, path_regex: str, path_prefix: str, method: str, registry: Any) -> Any:
        operation = super().get_operation(path, path_regex, path_prefix, method, registry)
        if not operation:
            return None
        scope = self.view.scope_for(method)  # type: ignore[attr-defined]
        operation["description"] = f"{operation.get('description', '')}\n\nScope: `{scope}`.".strip()
        failures = ALWAYS | (WITH_ID if "{" in path else {})
        if "requestBody" in operation:
            operation["requestBody"]["required"] = True
            failures |= WITH_BODY
        content = {"application/json": {"schema": self.resolve_serializer(Error, "response").ref}}  # type: ignore[arg-type]
        for status, meaning in failures.items():
            operation["responses"].setdefault(str(status), {"description": meaning, "content": content})
        operation["responses"]["429"]["headers"] = RETRY_AFTER
        operation["responses"] = dict(sorted(operation["responses"].items()))
        return operation

    def get_description(self) -> str:  # type: ignore[override]
        """Only the method's own docstring: a class's is written for developers of the site."""
        return openapi.get_doc(getattr(self.view, self.method.lower()))
