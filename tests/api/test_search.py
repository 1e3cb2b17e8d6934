import random

import pytest

from listings.resources import Listings, Sales
from tourism.resources import Places

NEAR = "45.76,4.83"


def row(catalog, number, choose):
    """Few different values and many unknown ones, so that pages end inside ties."""
    position = {"latitude": 45.76 + choose([0, 0.002, 0.004]), "longitude": 4.83}
    if catalog == "places":
        return {"id": number, "name": choose(["Mill", "abbey", "Écluse"]), "category": ["Museum"]} | position
    home = {"id": number, "area": choose([None, 40.1, 55]), "price": choose([1000.1, 2000])} | choose([position, {}])
    if catalog == "sales":
        return home | {"sold_at": choose(["2024-01-01", "2023-06-01"])}
    return home | {"price": choose([None, home["price"]]), "listed_at": choose([None, "2024-01-01T10:00:00.123456Z"])}


def follow(caller, page):
    ids = [record["id"] for record in page["results"]]
    return ids + follow(caller, caller.get(page["next"])) if page["next"] else ids


@pytest.mark.parametrize("resource", [Listings, Places, Sales])
def test_pages_give_each_record_once_in_every_order(agency, resource):
    catalog, choose = resource.target.name, random.Random(0).choice
    agency.post("places/", [row("places", "museum", choose)])
    agency.post(f"{catalog}/", [row(catalog, number, choose) for number in range(24)])
    for sort in ["", *resource.filterset.sorts]:
        search = {"sort": sort, "near": NEAR} | ({"nearby": "Museum"} if sort == "walk" else {})
        whole = agency.ids(f"{catalog}/", **search)
        assert len(whole) > 8
        assert follow(agency, agency.get(f"{catalog}/", limit=4, **search)) == whole, sort


def test_writes_between_pages_shift_nothing(agency):
    agency.post("listings/", [{"id": id, "price": price} for price, id in enumerate("abcd", 10)])
    first = agency.get("listings/", sort="price", limit=2)
    agency.delete("listings/a/")
    agency.delete("listings/b/")
    assert follow(agency, first) == ["a", "b", "c", "d"]
    assert "cursor" in agency.get(first["next"].replace("sort=price", "sort=newest"), 400)["fields"]


@pytest.mark.parametrize("catalog", ["listings", "places", "sales"])
def test_radius_and_box_find_what_is_inside(agency, catalog):
    rows = [row(catalog, km, random.Random(0).choice) for km in (9, 1, 3)]
    agency.post(f"{catalog}/", [each | {"latitude": 45.76 + each["id"] / 111.195, "longitude": 4.83} for each in rows])
    found = agency.get(f"{catalog}/", near=NEAR, radius=5, sort="distance")["results"]
    assert [(record["id"], record["distance_km"]) for record in found] == [("1", 1), ("3", 3)]
    assert agency.ids(f"{catalog}/", bbox="4.8,45.78,4.9,45.9") == ["9", "3"]


def test_filters_combine(agency):
    homes = [("a", "flat", 100), ("b", "house", 200), ("c", "barn", 200), ("d", "flat", 300)]
    rows = [{"id": id, "property_type": kind, "price": price} for id, kind, price in homes]
    agency.post("listings/", rows)
    agency.post("sales/", [each | {"sold_at": f"2024-0{month}-01"} for month, each in enumerate(rows, 1)])
    for catalog in ("listings/", "sales/"):
        assert agency.ids(catalog, property_type=["flat", "House"], max_price=200) == ["a", "b"]
    assert agency.ids("sales/", min_sold_at="2024-02-01", max_sold_at="2024-03-01") == ["b", "c"]


@pytest.mark.parametrize(
    "wrong", [{"colour": "red"}, {"radius": 2}, {"limit": 501}, {"limit": "x"}, {"cursor": "x"}, {"mine": "1"}]
)
def test_wrong_parameter_is_named(agency, wrong):
    assert agency.get("listings/", 400, **wrong)["fields"].keys() == wrong.keys()


@pytest.mark.parametrize("catalog", ["listings", "places", "sales"])
def test_page_takes_one_query_whatever_its_size(agency, rival, catalog, django_assert_num_queries):
    rival.post(f"{catalog}/", [row(catalog, number, random.choice) for number in range(30)])
    agency.get(f"{catalog}/")
    with django_assert_num_queries(1):
        assert len(agency.ids(f"{catalog}/")) == 30
