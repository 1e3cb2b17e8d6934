"""Values at the edges of what JSON, Python and PostgreSQL hold, which generated requests seldom reach."""

import copy

import pytest

from listings.resources import Listings, Sales
from tests.prices.conftest import trained_town  # noqa: F401
from tests.prices.town import FLAT_AS_SENT
from tourism.resources import Places

ODD = [
    *[
        "\0",
        "a\0b",
        "",
        " ",
        "nan",
        "-inf",
        "1e999",
        "²",
        "𝒳" * 200,
        "x" * 5000,
        "%s'\\{}",
        "90,180",
        "-180,-90,180,90",
    ],
    *[
        "0001-01-01T00:00:00+23:59",
        "9999-12-31T23:59:59-23:59",
        "9999-12-31T23:59:59-15:00",
        "2024-01-01T00:00:00+01:00:30.5",
        "0001-01-01",
        "9999-12-31",
    ],
    *[0, -1, 1e308, -1e308, 5e-324, 2**64 - 1, 99_999_999_999_999.999, True, None],
    *[[], [None], ["\0"], [[1]], {}, {"\0": "\0"}, {"fr": {"title": ["\0"]}}],
]
CONTEXT = dict.fromkeys(["time", "weather", "device", "country"]) | {"latitude": 45, "longitude": 5}
EVENT = {"id": None, "item": "a", "time": None, "type": "view", "list": None}


def variants(body):
    """The body with each of its values, at any depth, made odd in turn."""
    for name in body if isinstance(body, dict) else range(len(body)):
        inner = variants(body[name]) if isinstance(body[name], dict | list) else []
        for value in [*ODD, *inner]:
            changed = copy.copy(body)
            changed[name] = value
            yield changed


@pytest.fixture(autouse=True)
def records(trained_town, agency):  # noqa: F811
    for resource in (Listings, Places):
        agency.post(f"{resource.target.name}/", [resource.example | {"id": "a"}])


@pytest.mark.parametrize("resource", [Listings, Places, Sales])
def test_odd_record_is_refused_or_can_be_read_back_and_recommended(agency, resource):
    name, row = (
        resource.target.name,
        dict.fromkeys(resource.target.by_name) | {"attributes": {"a": 1}} | resource.example,
    )
    rows = [each | {"id": f"n{n}"} if each["id"] == row["id"] else each for n, each in enumerate(variants(row))]
    stored = sum(agency.post(f"{name}/", rows[start : start + 1000])["counts"]["created"] for start in (0, 1000))
    assert 0 < stored < len(rows) <= 2000
    for sort in resource.filterset.sorts.keys() - {"walk"}:
        assert agency.get(f"{name}/", mine="true", near="45,5", sort=sort, limit=500)["results"]
    if resource is not Sales:
        assert agency.post("recommendations/", {"catalog": name, "item": "a"})["results"]


def test_odd_event_is_refused_or_can_be_exported(agency):
    rows = list(variants(EVENT | {"catalog": "listings", "visitor": "ann", "context": CONTEXT}))
    assert 0 < agency.post("events/", rows)["counts"]["recorded"] < len(rows)
    assert agency.get("visitors/ann/")["events"]
    agency.post("recommendations/", {"catalog": "listings", "visitor": "ann"})


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("recommendations/", {"catalog": "places", "visitor": "ann", "events": [EVENT], "context": CONTEXT}),
        ("recommendations/", {"catalog": "listings", "history": [{"item": "a", "time": None}], "context": CONTEXT}),
        ("recommendations/", {"catalog": "listings", "filters": dict.fromkeys(["q", "near", "min_price", "nearby"])}),
        ("estimates/", FLAT_AS_SENT | {"at": None, "city": None, "amenities": []}),
    ],
)
def test_odd_question_is_answered_or_refused(agency, path, body):
    statuses = {agency.send("POST", path, each).status_code for each in variants(body)}
    assert {200, 400} <= statuses <= {200, 400, 422}
