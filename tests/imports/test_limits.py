import gzip
import io
import json
import zipfile

import openpyxl
import pytest

from foundation.imports.files import ALWAYS_ALLOWED
from foundation.imports.reports import Stopped
from tourism.imports import PLACES


@pytest.mark.parametrize("definition", ['"ha ha ha"', 'SYSTEM "neighbour.txt"'])
def test_xml_entities_are_refused(load, definition):
    with pytest.raises(Stopped, match="declares entities"):
        load(f"<!DOCTYPE root [<!ENTITY a {definition}>]><root><kyero/><property><id>&a;</id></property></root>")


def test_deep_nesting_is_refused(load):
    with pytest.raises(Stopped, match="nested"):
        load("<root><kyero/>" + "<a>" * 10_000)
    with pytest.raises(Stopped, match="nested"):
        load('{"a":' * 100 + "1" + "}" * 100)


def test_archive_bombs_are_refused(load):
    filler = b"0" * (ALWAYS_ALLOWED + 1)
    with pytest.raises(Stopped, match="unpacks to more than 64 MB"):
        load(gzip.compress(filler, 1))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("objects/a.json", filler)
    with pytest.raises(Stopped, match="unpacks to more than 64 MB"):
        load(file.getvalue(), PLACES)


def test_a_sheet_with_a_cell_in_a_far_corner_is_refused(load):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD2000"] = "id", "far"
    book.save(file := io.BytesIO())
    with pytest.raises(Stopped, match="spans more than"):
        load(file.getvalue())


def wide_row(attributes):
    return {"id": "a"} | {f"c{number}": "1" for number in range(attributes)}


def as_csv(row):
    return f"{','.join(row)}\n{','.join(row.values())}\n"


@pytest.mark.parametrize("written", [as_csv, json.dumps])
def test_too_many_columns_are_refused(load, written):
    with pytest.raises(Stopped, match="more than 500 columns"):
        load(written(wide_row(500)))


def test_too_many_attributes_get_one_message_whose_advice_works(load):
    with pytest.raises(Stopped, match=r"451 columns that would be attributes.*limit is 450.*=ignore"):
        load(as_csv(wide_row(451)))
    assert load(as_csv(wide_row(451)), columns={"c0": "ignore"}).counts == {"created": 1}
