"""Schemathesis calls every operation, in this process, with valid and invalid requests made from the schema."""

import re

import hypothesis
import orjson
import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from foundation.api.reference import document
from listings.resources import Listings, Sales
from tests.api import confidences
from tests.api.test_permissions import OPERATIONS
from tests.prices.conftest import trained_town  # noqa: F401
from tourism.resources import Places

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
CONFIG = {
    "seed": 1,
    "generation": {"mode": "all", "database": "none", "with-security-parameters": False},
    "phases": {"coverage": {"unexpected-methods": []}},
}


schema = schemathesis.openapi.from_dict(orjson.loads(document()), config=schemathesis.Config.from_dict(CONFIG))
schema.app = WSGIHandler()


@pytest.fixture
def statuses(trained_town, agency, rival):  # noqa: F811
    """Those that one operation answered. Refusals alone would leave its replies unchecked."""
    confidences.store(agency)
    for resource in (Listings, Places, Sales):
        rival.post(f"{resource.target.name}/", [resource.example | {"id": "A-17"}])
    rival.post("events/", [{"catalog": "listings", "visitor": "A-17", "item": "A-17"}])
    rival.put("visitors/A-17/suggestions/", {}, 200)
    # As Django's own test client does, so that a request leaves the test's transaction open.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield (seen := set())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)
    assert min(seen) < 300


@schema.parametrize()
@hypothesis.settings(max_examples=20, deadline=None, suppress_health_check=list(hypothesis.HealthCheck))
def test_no_request_crashes_or_gets_a_reply_unlike_the_schema(case, statuses, rival):
    # A generated id would hardly ever name a record, so about half give way to one that does.
    for name, value in (case.path_parameters or {}).items():
        if len(str(value)) % 2:
            case.path_parameters[name] = "A-17"
    reply = case.call_and_validate(headers=rival.headers, checks=CHECKS)
    statuses.add(reply.status_code)
    assert "confidential" not in reply.text.lower()


def test_schema_is_valid_and_has_every_operation():
    GENERATOR_STATS.reset()
    described = orjson.loads(document.__wrapped__())
    validate_schema(described)
    assert not GENERATOR_STATS
    assert {(method.upper(), path) for path, methods in described["paths"].items() for method in methods} == {
        (each.method, "/api/v1/" + re.sub(r"<\w+:(\w+)>", r"{\1}", each.route)) for each in OPERATIONS
    }
