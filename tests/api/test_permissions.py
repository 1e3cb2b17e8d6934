"""Every method of every address under /api/v1/ is found here, so a new endpoint is tested without being listed."""

import re
from typing import NamedTuple

import pytest
from django.utils import timezone

from foundation.models import ApiKey, Scope
from hereabouts.api_urls import urlpatterns
from listings.models import PriceSettings
from tests.api import confidences
from tests.api.confidences import EXACT, IDS, PRIVATE, ROUGH, VISITOR


class Operation(NamedTuple):
    method: str
    route: str
    view: type

    def path(self, id="shown"):
        return re.sub(r"<.*?>", id, self.route)


OPERATIONS = [
    Operation(method.upper(), str(pattern.pattern), view)
    for pattern in urlpatterns
    for view in [pattern.callback.cls]
    for method in view.http_method_names
    if hasattr(view, method)
]
each_operation = pytest.mark.parametrize("operation", OPERATIONS, ids=lambda each: f"{each.method} {each.route}")

RECORDS = {
    "listings": {"price": 1},
    "places": {"name": "Taken", **ROUGH},
    "sales": {"price": 1, "sold_at": "2020-01-01"},
}
# For each address that takes a body: what a rival would send to learn or to change what is the agency's.
ATTEMPTS = {
    **{f"{name}/": [[{"id": id} | row for id in IDS]] for name, row in RECORDS.items()},
    **{f"{name}/<id:id>/": [row] for name, row in RECORDS.items()},
    "recommendations/": [
        {"catalog": catalog, "exclude_seen": False} | about
        for catalog in ("listings", "places")
        for about in [{"visitor": VISITOR, "events": [{"item": "gone"}]}, {"item": "gone"}, {"context": ROUGH}]
    ],
    "visitors/<id:visitor>/interests/": [{"interests": {"Museum": 0}}],
    "visitors/<id:visitor>/suggestions/": [{"daily_cap": 1}],
    "visitors/<id:visitor>/position/": [ROUGH],
    "estimates/": [[{"area": 80, **ROUGH}]],
    "events/": [[{"id": "e1", "catalog": "listings", "visitor": VISITOR, "item": "hidden"}]],
}


@pytest.fixture
def stored(agency):
    confidences.store(agency)


def test_every_endpoint_refuses_whoever_has_no_working_key(agency, caller, admin_user):
    revoked = caller()
    ApiKey.objects.filter(pk=revoked.key.pk).update(revoked_at=timezone.now())
    agency.client.force_login(admin_user)
    basic = agency.headers["Authorization"].replace("Bearer", "Basic")
    for header in [
        "",
        "Bearer ",
        "Bearer hk_é",
        f"Bearer {agency.key.digest}",
        basic,
        revoked.headers["Authorization"],
    ]:
        agency.headers = {"Authorization": header}
        for operation in OPERATIONS:
            reply = agency.send(operation.method, operation.path())
            assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer"), operation


@each_operation
def test_endpoint_needs_its_own_scope_and_counts_against_the_limit(caller, operation):
    method, path, scope = operation.method, operation.path(), operation.view.scope_for(operation.method)
    assert method == "GET" or scope != Scope.READ
    refusal = caller(scopes=[other for other in Scope.values if other != scope]).call(method, path, None, 403)
    assert f"'{scope}'" in refusal["detail"]
    assert caller(scopes=[scope]).send(method, path).status_code in (200, 204, 400, 404)
    caller(requests_per_minute=0).call(method, path, None, 429)


def test_events_sent_with_a_recommendation_need_their_scope_too(caller):
    body = {"catalog": "listings", "visitor": VISITOR, "events": [{"item": "a"}]}
    assert "'events'" in caller(scopes=[Scope.RECOMMEND]).post("recommendations/", body, 403)["detail"]


@each_operation
def test_rival_learns_nothing_private_and_changes_nothing(stored, agency, rival, operation):
    before = confidences.snapshot(agency)
    bodies = [None] if operation.method in ("GET", "DELETE") else ATTEMPTS[operation.route]
    for path in {operation.path(id) for id in [*IDS, VISITOR]}:
        for body in bodies:
            reply = rival.send(operation.method, path, body)
            assert reply.status_code in (200, 201, 204, 403, 404, 422), reply.text
            assert not PRIVATE.search(reply.text), (path, reply.text)
    assert confidences.snapshot(agency) == before


def test_owner_reads_all_of_it(stored, agency):
    for catalog, rows in confidences.ROWS.items():
        assert all(PRIVATE.search(str(agency.get(f"{catalog}/{row['id']}/"))) for row in rows)
    export = agency.get(f"visitors/{VISITOR}/")
    assert PRIVATE.search(str(export["events"])) and PRIVATE.search(str(export["other"]))


def test_rival_reads_what_is_public(stored, rival):
    shown, hidden, _ = rival.get("listings/")["results"]
    assert (shown["address"], shown["attributes"], shown["mine"]) == ("2 Open Street", {"view": "river"}, False)
    assert (hidden["address"], hidden["latitude"], hidden["price"]) == (None, 45.0025, 320_000)
    [sale] = rival.get("sales/")["results"]
    assert (sale["id"], sale["latitude"], sale["price"], sale["city"]) == (None, 45.002, 320_000, "Lyon")
    assert rival.ids("listings/", mine="true") == []


def test_sale_from_a_public_source_has_its_address_but_no_contact(stored, rival):
    PriceSettings.objects.create(public_sources=["sales:"])
    sale = rival.get("sales/parcel/")
    assert (sale["address"], sale["latitude"]) == ("confidential", EXACT["latitude"])
    assert (sale["agent_email"], sale["attributes"]) == (None, {"view": "river"})
    rival.delete("sales/parcel/", 403)


@pytest.mark.parametrize("catalog", ["listings", "places", "sales"])
def test_no_filter_tests_a_private_value(stored, rival, catalog):
    here = "{latitude},{longitude}".format(**EXACT)
    probes = [{"near": here, "radius": 0.02}, {"bbox": "5.0012,45.0012,5.0013,45.0013"}]
    probes += [{name: "confidential"} for name in ("q", "postcode", "address", "agent_email", "attributes__owner")]
    for probe in [*probes, {"status": "withdrawn"}]:
        assert not rival.send("GET", f"{catalog}/", query_params=probe).json().get("results"), probe
    assert all(record["distance_km"] != 0 for record in rival.get(f"{catalog}/", near=here)["results"])


@pytest.mark.parametrize("method", ["GET", "PATCH", "DELETE"])
def test_withdrawn_record_and_private_sale_look_like_none_at_all(stored, rival, method):
    for catalog, id in [("listings", "gone"), ("listings", "expired"), ("places", "gone"), ("sales", "parcel")]:
        assert rival.call(method, f"{catalog}/{id}/", {}, 404) == rival.call(method, f"{catalog}/never/", {}, 404)
