import csv
import re
from datetime import UTC, datetime
from io import StringIO

import pytest
from django.core.management import call_command

from recommender.learning.protocols.generated import generate, generate_item

ITEMS, TRAIN, TEST = 120, 500, 140


def write(file, header, rows):
    with file.open("w", newline="") as stream:
        csv.writer(stream).writerows([header.split(), *rows])


@pytest.fixture
def events():
    """Generated. The test part starts in the middle of a visitor's history, and every tenth item is new in it."""
    _, log = generate(ITEMS, TRAIN + TEST)
    times = [datetime.fromtimestamp(time, UTC).isoformat() for time in log.times]
    rows = [(f"v{visitor}", str(row), time) for visitor, row, time in zip(log.visitors, log.rows, times, strict=True)]
    return [row for row in rows[:TRAIN] if int(row[1]) % 10], rows[TRAIN:]


@pytest.fixture
def pack(tmp_path, events):
    folder = tmp_path / "homes"
    folder.mkdir()
    items = map(generate_item, range(ITEMS))
    write(folder / "items.csv", "id city kind area", ([item.key, *list(item.facts.values())[:3]] for item in items))
    write(folder / "train.csv", "visitor item time", events[0])
    write(folder / "test.csv", "visitor item time", events[1])
    return folder


def read_tables(text):
    """By title, row and column."""
    tables = {}
    for block in text.split("\n\n")[1:]:
        title, header, *lines = block.splitlines()
        columns = re.split(r"\s{2,}", header.strip())
        rows = (re.split(r"\s{2,}", line.strip()) for line in lines)
        tables[title] = {name: dict(zip(columns, cells, strict=True)) for name, *cells in rows if cells}
    return tables


@pytest.fixture
def evaluate(db):
    def run(*arguments):
        call_command("evaluate", *map(str, arguments), stdout=(printed := StringIO()), stderr=StringIO())
        tables = read_tables(printed.getvalue())
        tables.pop("Cost", None)
        return tables

    return run
