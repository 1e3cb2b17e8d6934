"""The CSV behind "Download all" on Redfin's search page."""

from collections.abc import Iterable, Iterator

from foundation.imports.reports import Report, Row
from foundation.imports.targets import Layout

# The rest is the searcher's own marks, open-house times, and the price by square foot.
KEPT = {
    "property type": "property_type",
    "address": "address",
    "city": "city",
    "zip or postal code": "postcode",
    "price": "price",
    "beds": "bedrooms",
    "baths": "bathrooms",
    "location": "neighbourhood",
    "square feet": "area (sqft)",
    "lot size": "lot_area (sqft)",
    "year built": "year_built",
    "latitude": "latitude",
    "longitude": "longitude",
    "state or province": "state",
    "hoa month": "hoa_per_month",
}
CANADA = {"AB", "BC", "MB", "NB", "NL", "NS", "NT", "NU", "ON", "PE", "QC", "SK", "YT"}


def _homes(rows: Iterable[Row], report: Report) -> Iterator[tuple[int, dict[str, str], dict[str, str]]]:
    for line, cells in rows:
        if not (cells["property type"] or cells["price"] or cells["address"]):
            report.add(line, "skipped", "a note, not a row")
            continue
        page = next((str(cell) for header, cell in cells.items() if header.startswith("url")), "")
        home = {ours: cells[theirs] for theirs, ours in KEPT.items()}
        home["id"] = cells["mls"] or (page and f"redfin-{page.rstrip('/').rpartition('/')[2]}")
        home["currency"] = "CAD" if cells["state or province"] in CANADA else "USD"
        yield line, home, cells


def _sales(rows: Iterable[Row], report: Report) -> Iterator[Row]:
    for line, home, cells in _homes(rows, report):
        yield line, home | {"sold_at": cells["sold date"]}


def _listings(rows: Iterable[Row], report: Report) -> Iterator[Row]:
    for line, home, cells in _homes(rows, report):
        yield line, home | {"status": "sold" if str(cells["sale type"]).upper() == "PAST SALE" else cells["status"]}


HEADERS = {"sale type", "sold date", "zip or postal code", "square feet", "mls"}
SALES, LISTINGS = Layout("Redfin", HEADERS, _sales), Layout("Redfin", HEADERS, _listings)
