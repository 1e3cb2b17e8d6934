from urllib.parse import quote

import pytest
from django.core.management import call_command

from listings.models import Listing, Sale

FLAT = {"title": "Flat", "price": 250_000.5, "area": 48, "postcode": "01000", "latitude": 45.76, "longitude": 4.83}
ROWS = {
    "listings": FLAT | {"amenities": ["lift"], "listed_at": "2024-03-01T09:30:00Z", "attributes": {"floor": 4}},
    "sales": FLAT | {"sold_at": "2024-03-01"},
    "places": {"name": "Mill", "latitude": 45.76, "longitude": 4.83, "category": ["Museum"]},
}
each_catalog = pytest.mark.parametrize("catalog", ROWS)


@each_catalog
def test_record_reads_back_as_written_and_can_be_sent_again(agency, catalog):
    record = agency.put(f"{catalog}/007/", ROWS[catalog])
    assert record.items() >= (ROWS[catalog] | {"id": "007", "mine": True, "description": None}).items()
    assert agency.get(f"{catalog}/007/") == record == agency.put(f"{catalog}/007/", record, 200)
    assert agency.outcomes(f"{catalog}/", [record]) == ["unchanged"]


@each_catalog
def test_patch_keeps_what_it_leaves_out_and_put_clears_it(agency, catalog):
    url = f"{catalog}/a/"
    before = agency.put(url, ROWS[catalog] | {"address": "1 Quay"})
    assert agency.patch(url, {"description": "New"}) == before | {"description": "New"}
    assert agency.patch(url, {"address": None}) == before | {"description": "New", "address": None}
    assert agency.put(url, ROWS[catalog], 200)["description"] is None
    agency.patch(f"{catalog}/b/", {}, 404)


@pytest.mark.parametrize("id", ["2024/17", "été 1?#%", "a:b", "x" * 200])
def test_any_id_of_a_feed_has_an_address(agency, id):
    assert agency.outcomes("listings/", [{"id": id}]) == ["created"]
    record = agency.get(f"listings/{quote(id, safe='')}/")
    assert record["id"] == id
    assert agency.client.get(record["url"]).status_code == 200


def test_batch_has_a_result_for_each_row_and_keeps_the_good_ones(agency, rival):
    agency.post("listings/", [{"id": "same", "price": 1}, {"id": "old", "price": 1}])
    rival.put("listings/theirs/", {})
    rows = [{"id": "new"}, {"id": "same", "price": 1}, {"id": "old", "price": 2}, {"id": "new"}, {"id": "theirs"}]
    reply = agency.post("listings/", [*rows, {"id": "bad", "price": "cheap", "pool": True}, {}])
    assert reply["counts"] == {"created": 1, "updated": 1, "unchanged": 1, "refused": 4}
    assert [result["id"] for result in reply["results"]] == ["new", "same", "old", "new", "theirs", "bad", None]
    assert [(result["error"]["code"], *result["error"]["fields"]) for result in reply["results"][3:]] == [
        ("invalid", "id"),
        ("forbidden", "id"),
        ("invalid", "price", "pool"),
        ("invalid", "id"),
    ]
    assert agency.ids("listings/", mine="true") == ["same", "old", "new"]


def test_batch_cannot_flood_the_catalog_with_attribute_names(agency):
    rows = [{"id": number, "attributes": {f"name {number}": 1}} for number in range(501)]
    assert "attributes" in agency.post("listings/", rows, 400)["fields"]


def test_bad_record_names_its_fields_and_changes_nothing(agency):
    before = agency.put("listings/a/", FLAT)
    error = agency.patch("listings/a/", {"title": "New", "latitude": 91, "offer": "swap"}, 400)
    assert set(error["fields"]) == {"latitude", "offer"}
    assert "id" in agency.put("listings/a/", {"id": "b"}, 400)["fields"]
    assert agency.get("listings/a/") == before


def test_listing_is_recommended_at_once_and_never_once_withdrawn(agency):
    def recommended():
        return [each["id"] for each in agency.post("recommendations/", {"catalog": "listings"})["results"]]

    assert recommended() == []
    agency.put("listings/a/", FLAT)
    assert recommended() == ["a"]
    agency.delete("listings/a/")
    assert recommended() == agency.ids("listings/") == []
    assert agency.get("listings/a/")["status"] == "withdrawn"
    assert agency.ids("listings/", mine="true") == ["a"]
    agency.patch("listings/a/", {"status": "live"})
    assert recommended() == ["a"]


def test_sale_is_deleted(agency):
    agency.put("sales/a/", ROWS["sales"])
    agency.delete("sales/a/")
    assert not Sale.objects.exists()


def test_partner_is_told_of_fields_that_the_operator_has_edited_and_can_still_withdraw(agency):
    agency.put("listings/a/", FLAT)
    Listing.objects.update(title="Edited", edited_fields=["title", "status"])
    assert agency.post("listings/", [{"id": "a", "title": "Mine"}])["results"][0]["locked"] == ["title", "status"]
    agency.delete("listings/a/")
    record = agency.get("listings/a/")
    assert (record["title"], record["status"], record["locked"]) == ("Edited", "withdrawn", ["title", "status"])


def test_operators_file_never_lands_in_a_partners_record_with_the_same_id(agency, tmp_path, capsys):
    before = agency.put("listings/7/", FLAT)
    file = tmp_path / "homes.csv"
    file.write_text("id,title,owner_phone\n7,Another home,555 0101\n8,A third,555 0102\n")
    call_command("import_listings", file)
    assert agency.get("listings/7/") == before
    assert agency.get("listings/8/")["title"] == "A third"
    assert "partner" in "".join(capsys.readouterr())
