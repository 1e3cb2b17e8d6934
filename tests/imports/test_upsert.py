import pytest
from django.core.management import CommandError, call_command

from foundation import revisions
from foundation.imports.batches import upsert
from foundation.imports.reports import Stopped
from foundation.models import Attribute, Partner
from listings.imports import LISTINGS, SALES
from listings.models import Listing, Sale


def test_rows_are_counted_as_created_updated_and_unchanged(load):
    load("id,price\na,100\nb,200\n")
    report = load("id,price\na,100\nb,250\nc,300\n")
    assert str(report) == "1 created, 1 updated, 1 unchanged, 0 refused"
    assert dict(Listing.objects.values_list("key", "price")) == {"a": 100, "b": 250, "c": 300}


def test_an_unchanged_file_writes_nothing(load):
    file = "id,price,area,listed_at,photos,view\na,100.5,61.3,2024-03-01,https://example.org/a.jpg,sea\n"
    load(file)
    before = revisions.current("listings"), revisions.current()
    assert load(file).counts == {"unchanged": 1}
    assert (revisions.current("listings"), revisions.current()) == before


def test_a_missing_column_keeps_its_values_and_a_blank_cell_clears_one(load):
    load("id,price,city,view,lift\na,100,Nice,sea,1\n")
    load("id,city,view\na,,\n")
    home = Listing.objects.get()
    assert (home.price, home.city, home.attributes) == (100, "", {"lift": 1})


def test_refused_rows_name_their_line_and_cause(load):
    report = load(
        'id,description,price,latitude,longitude\na,"two\nlines",1,,\nb,,cheap,,\n,,3,,\na,,4,,\nc,,5,95,2\nd,,6,45,\n'
        "e,,7,,,extra\n"
    )
    assert [(line, cause) for line, _, cause in sorted(report.problems)] == [
        (4, "price: 'cheap' is not a number"),
        (5, "id: is missing"),
        (6, "id: 'a' is already on line 2"),
        (7, "latitude: '95' is not between -90 and 90"),
        (8, "longitude: is missing, and a position needs both latitude and longitude"),
        (9, "has 6 cells under 5 headers; a value may need quotes"),
    ]
    assert Listing.objects.get().price == 1


def test_a_last_row_that_is_cut_short_is_refused(load):
    report = load("id,price,city\na,100\nb,250000,Nice\nc,25")
    assert report.problems == [(4, "refused", "has 2 cells under 3 headers; the file is cut short")]


def test_a_bad_minor_value_costs_only_itself(load):
    report = load("id,agent_email,photos,year_built\na,nobody,javascript:alert(1),19\n")
    assert report.counts == {"created": 1, "warning": 3}
    assert Listing.objects.values_list("agent_email", "photos", "year_built").get() == ("", [], None)


def test_zero_is_unknown_for_prices_areas_and_positions_but_not_bedrooms(load):
    load("id,price,area,latitude,longitude,bedrooms\na,0,0,0,0,0\n")
    assert Listing.objects.values_list("price", "area", "latitude", "bedrooms").get() == (None, None, None, 0)


def test_attributes_are_typed_and_start_private(load):
    load('id,Sea View,floor,code,phone,fee,lift\na,yes,3,007,+33 1 99 00 00 00,"€1,200.50",TRUE\nb,,n/a,12,,,\n')
    assert dict(Listing.objects.values_list("key", "attributes")) == {
        "a": {"Sea View": "yes", "floor": 3, "code": "007", "phone": "+33 1 99 00 00 00", "fee": 1200.5, "lift": True},
        "b": {"code": "12"},
    }
    assert Attribute.objects.filter(catalog="listings", public=False).count() == 6
    assert load("id,SEA_VIEW\na,yes\n").counts == {"unchanged": 1}


def test_a_failure_late_in_the_file_changes_nothing(load):
    load("id,price\n0,1\n")
    rows = "".join(f"{number},500,2024-01-30,x\n" for number in range(2500))
    with pytest.raises(Stopped, match="Line 2502"):
        load(f"id,price,listed_at,extra\n{rows}z,500,01/02/2024,x\n")
    assert Listing.objects.get().price == 1
    assert not Attribute.objects.exists()


def test_a_sale_needs_a_price_and_a_date(load):
    report = load("id,price,sold_at\na,100,2024-01-31T23:30:00-08:00\nb,0,2024-01-31\nc,100,\n", SALES)
    assert [cause for _, _, cause in report.problems] == ["price: is missing", "sold_at: is missing"]
    assert str(Sale.objects.get().sold_at) == "2024-01-31"


def test_a_batch_has_a_result_for_each_row_and_spares_other_owners(db):
    ours, theirs = Partner.objects.create(name="ours"), Partner.objects.create(name="theirs")
    upsert(LISTINGS, [{"id": "theirs"}], partner=theirs)
    upsert(LISTINGS, [{"id": "site"}])
    rows = [{"id": key, "price": 5} for key in ("new", "theirs", "site", "new")] + [
        {"id": "x", "colour": [], "area": {}}
    ]
    results = upsert(LISTINGS, rows, partner=ours)
    assert [result.outcome for result in results] == ["created", "forbidden", "forbidden", "refused", "refused"]
    assert results[-1].errors.keys() == {"colour", "area"}
    assert list(Listing.objects.filter(price=5).values_list("key", "partner")) == [("new", ours.pk)]


def test_a_file_does_not_overwrite_a_partners_record(load):
    upsert(LISTINGS, [{"id": "1", "price": 500}], partner=Partner.objects.create(name="app"))
    assert load("id,price\n1,500\n").counts == {"unchanged": 1}
    assert load("id,price,owner\n1,900,private\n2,900,\n").counts == {"refused": 1, "created": 1}
    assert Listing.objects.values_list("price", "attributes").get(key="1") == (500, {})


def test_batches_cannot_pile_up_attribute_names(db):
    rows = [{"id": key, "attributes": {f"{key}{number}": 1 for number in range(300)}} for key in "ab"]
    assert [result.outcome for result in upsert(LISTINGS, rows)] == ["created", "refused"]


def test_replacing_clears_what_the_row_leaves_out(db):
    upsert(LISTINGS, [{"id": "a", "city": "Nice", "attributes": {"view": "sea", "code": "12"}}])
    upsert(LISTINGS, [{"id": "a", "attributes": {"code": "12"}}], replace=True)
    assert Listing.objects.values_list("city", "attributes").get() == ("", {"code": "12"})


def test_a_dry_run_previews_the_mapping_and_changes_nothing(db, write, capsys):
    call_command("import_listings", write("Ref,Size (sq ft),View\n1,1000,sea\n"), "--dry-run", "--source=agency")
    shown = " ".join(capsys.readouterr().out.split())
    assert "Size (sq ft) → area × 0.092903 '1000'" in shown
    assert "1 created" in shown
    assert not Listing.objects.exists()


def test_a_source_prefixes_its_ids_and_remembers_its_mapping(db, write):
    call_command(
        "import_listings", write("Nr,Cost\n1,2\n"), "--source=a", "--map=Nr=id", "--map=Cost=price", "--unit=price=k"
    )
    call_command("import_listings", write("Nr,Cost\n1,3\n"), "--source=a")
    with pytest.raises(CommandError, match="takes id from 'Nr', which the file lacks"):
        call_command("import_listings", write("Number,Cost\n1,4\n"), "--source=a")
    assert Listing.objects.values_list("key", "price").get() == ("a:1", 3000)


def test_the_command_fails_when_no_row_loads(db, write, tmp_path):
    with pytest.raises(CommandError, match="No row of the file can be loaded"):
        call_command("import_listings", write("id,price\na,cheap\n"), "--problems", tmp_path / "problems.csv")
    assert "2,refused,price: 'cheap' is not a number" in (tmp_path / "problems.csv").read_text()


def test_a_problems_file_that_cannot_be_written_stops_the_import_before_it_starts(db, write, tmp_path):
    with pytest.raises(CommandError, match="cannot be written: No such file"):
        call_command("import_listings", write("id,price\na,1\n"), "--problems", tmp_path / "absent/problems.csv")
    assert not Listing.objects.exists()
