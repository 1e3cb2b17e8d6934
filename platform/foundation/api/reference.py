"""The OpenAPI schema and the pages that show it. Both are public: they describe the API and hold no data."""

from functools import cache

import orjson
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularSwaggerSplitView


@cache
def document() -> bytes:
    return orjson.dumps(SchemaGenerator().get_schema(public=True), str)


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(document(), content_type="application/json")


# The split view serves its script as a file, which the content security policy allows.
docs = SpectacularSwaggerSplitView.as_view(url_name="api-schema", authentication_classes=[], throttle_classes=[])
urlpatterns = [path("schema/", schema, name="api-schema"), path("docs/", docs, name="api-docs")]
