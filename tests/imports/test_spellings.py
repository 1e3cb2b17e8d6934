"""A file as people really save it gives the same records as a clean one, or a message."""

import gzip
import io
import zipfile
from datetime import UTC, date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foundation.imports.dates import read_moment
from foundation.imports.numbers import read_amount
from foundation.imports.reports import Ambiguous, Stopped
from listings.imports import SALES
from listings.models import Listing

seeded = settings(derandomize=True, max_examples=150, deadline=None)
CLEAN = (
    "id,city,postcode,price,area,listed_at\n"
    "007,Sète,04100,250000,64.5,2024-03-25\n"
    "008,Besançon,25000,1200000,120,2024-02-01\n"
)
FRENCH = (
    "Référence;Ville;Code postal;Prix;Surface (m²);listed_at\r\n"
    "007;Sète;04100;250 000 €;64,5;25/03/2024\r\n"
    "008;Besançon;25000;1.200.000,00 €;120 m²;01/02/2024\r\n"
)


def zipped(text):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("homes.csv", text)
    return file.getvalue()


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Homes")
    for row in [["Spring list"], [], CLEAN.splitlines()[0].split(",")]:
        sheet.append(row)
    sheet.append(["007", "Sète", "04100", 250000, 64.5, date(2024, 3, 25)])
    sheet.append(["008", "Besançon", 25000, 1200000, 120, date(2024, 2, 1)])
    book.save(file := io.BytesIO())
    return file.getvalue()


FILES = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "decomposed accents": CLEAN.replace("è", "e\u0300"),
    "French Excel": FRENCH.encode("cp1252"),
    "separator line": f"sep=;\n{FRENCH}",
    "titles, blanks and a footer": f"Our homes, spring\n,,\n\n{CLEAN}\n,,,,,\nTotal of 2 homes\n",
    "padded footer and total": f"{CLEAN}Total,,,1450000,184.5,\nExported on Monday,,,,,\n",
    "postcode as a float": CLEAN.replace("25000,1", "25000.0,1"),
    "full-width digits": CLEAN.replace("64.5", "６４．５"),
    "header repeated": CLEAN + CLEAN.splitlines()[0],
    "American": CLEAN.replace("250000", '"$250,000"').replace("2024-03-25", "3/25/24").replace("2024-02-01", "2/1/24"),
    "month names": CLEAN.replace("2024-03-25", "March-25-2024").replace("2024-02-01", "1er février 2024"),
    "serial dates": CLEAN.replace("2024-03-25", "45376"),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped(CLEAN),
    "xlsx": workbook(),
    "JSON Lines": (
        '{"id": "007", "city": "Sète", "postcode":"04100", "price":250000, "area": 64.5, "listed_at": "2024-03-25"}\n'
        '{"id": "008", "city": "Besançon", "postcode": 25000, "price": 1.2e6, "area": "120", "listed_at": 1706745600}\n'
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_gives_the_same_records(load, name):
    assert not load(FILES[name]).counts["refused"]
    assert list(
        Listing.objects.order_by("key").values_list("key", "city", "postcode", "price", "area", "listed_at")
    ) == [
        ("007", "Sète", "04100", 250_000, 64.5, datetime(2024, 3, 25, tzinfo=UTC)),
        ("008", "Besançon", "25000", 1_200_000, 120, datetime(2024, 2, 1, tzinfo=UTC)),
    ]


def test_an_ambiguous_date_says_how_to_settle_it(load):
    file = "id,listed_at\na,01/02/2024\n"
    with pytest.raises(Stopped, match=r"Line 2, listed_at: '01/02/2024'.*--dates dmy"):
        load(file)
    load(file, dates="mdy")
    assert Listing.objects.get().listed_at.date() == date(2024, 1, 2)


def test_the_point_in_coordinates_does_not_shrink_a_price(load):
    file = "id;price;latitude;longitude\na;250.000;48.85;2.351\n"
    with pytest.raises(Stopped, match=r"Line 2, price: '250.000'.*--decimal comma"):
        load(file)
    load(file, decimal="comma")
    assert Listing.objects.values_list("price", "longitude").get() == (250_000, 2.351)


def test_other_values_settle_an_ambiguous_number(load):
    load('id,price,area\na,"250,000",1.234\nb,,80.5\n')
    assert Listing.objects.values_list("price", "area").get(key="a") == (250_000, 1.23)


def test_units_and_currencies_come_from_headers_and_cells(load):
    load("id,Asking price (£),Living area sqft,Plot size\na,350k,1000,0.5 acres\nb,POA,,\n")
    assert Listing.objects.values_list("price", "currency", "area", "lot_area").get(key="a") == (
        350_000,
        "GBP",
        92.9,
        2023.43,
    )
    assert Listing.objects.get(key="b").price is None


@pytest.mark.parametrize("west", ["-74.003", "−74.003", "(74.003)", "74.003-", "74.003° W", '"-74,003"'])
def test_a_longitude_keeps_its_sign(load, west):
    load(f"id,latitude,longitude\na,40.733°,{west}\n")
    assert Listing.objects.values_list("latitude", "longitude").get() == (40.733, -74.003)


def test_a_weekly_rent_is_not_taken_for_a_monthly_one(load):
    report = load("id,price\na,£900 pcm\nb,£200 per week\n")
    assert [line for line, _, _ in report.problems] == [3]


def test_a_file_without_ids_needs_its_unit_and_makes_no_copies(load):
    file = "\ufeffAddress,Price\n" + "".join(f"Phố Huế,{price}\n" for price in [8.6, 7.5, 7.5, 3, 4.25])
    with pytest.raises(Stopped, match="--unit price="):
        load(file)
    assert load(file, units={"price": "billion"}).counts == {"created": 5}
    assert load(file, units={"price": "1e9"}).counts == {"unchanged": 5}
    assert Listing.objects.order_by("price").last().price == 8_600_000_000


def test_another_encoding_can_be_named(load):
    load("id,city\na,Plzeň\n".encode("cp1250"), encoding="cp1250")
    assert Listing.objects.get().city == "Plzeň"


def test_texts_in_several_languages_are_kept_as_translations(load):
    load("id,description_en,description_fr\na,Bright,Lumineux\n")
    home = Listing.objects.get()
    assert (home.description, home.translations["fr"], home.attributes) == ("Bright", {"description": "Lumineux"}, {})


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("", "no rows"),
        ("id,price\n", "no rows"),
        ("id,price\na,1\n", "no column for sold_at"),
        ("id,price,price\na,1,2\n", "Two columns"),
        ('id,price\na,"1\nb,2\n', "Line 2: a quotation mark"),
        ("<html><body>Please log in", "web page"),
        (gzip.compress(CLEAN.encode())[:-20], "cut short"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not text"),
    ],
)
def test_an_unusable_file_gets_its_cause(load, file, cause):
    with pytest.raises(Stopped, match=cause):
        load(file, SALES)


@seeded
@given(
    st.integers(-(10**13), 10**13), st.sampled_from([",.", ".,", " ,", "\u202f,", "'."]), st.sampled_from(["", " €"])
)
def test_any_grouping_reads_back(cents, marks, sign):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks)) + sign
    assert read_amount(written).number == cents / 100


@seeded
@given(
    st.datetimes(datetime(1971, 1, 1), datetime(2060, 1, 1)),  # noqa: DTZ001
    st.sampled_from(
        ["%d/%m/%Y %H:%M", "%d.%m.%y %H:%M:00", "%b %d, %Y %I:%M %p", "%a, %d %B %Y %H:%M", "%Y/%m/%d %H:%M"]
    ),
)
def test_any_date_spelling_reads_back(moment, spelling):
    assert read_moment(moment.strftime(spelling), "dmy") == moment.replace(second=0, microsecond=0)


@seeded
@given(st.text("0123456789.,-/:+ eETZ€amy²٣", max_size=24), st.sampled_from([read_amount, read_moment]))
def test_any_text_is_read_or_named_in_the_error(text, read):
    try:
        read(text)
    except (ValueError, Ambiguous) as cause:
        assert repr(text) in str(cause)
