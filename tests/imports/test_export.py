import csv
import io

from django.core.management import call_command
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from foundation.imports.batches import upsert
from foundation.imports.export import csv_text
from listings.imports import LISTINGS
from listings.models import Listing

HOME = {
    "id": "007",
    "title": '=HYPERLINK("https://example.org")',
    "description": "- Bright\n- Quiet, très calme",
    "price": 1234.5,
    "latitude": -1.234,
    "longitude": 2.5,
    "amenities": ["Washer, dryer", "@home"],
    "photos": ["https://example.org/a,b.jpg", "/static/b.svg"],
    "listed_at": "2024-02-01T10:00:00.123+01:00",
    "hide_address": True,
    "translations": {"fr": {"title": "Maison"}},
    "attributes": {"price": "ask", "=name": "+33 1", "code": "012", "ratio": 1.234, "tags": ["a", 1], "lift": False},
}


def test_an_export_imports_into_an_empty_site_as_it_was(db, tmp_path):
    upsert(LISTINGS, [HOME, {"id": "bare", "attributes": {"code": 12}}])
    fields = ["attributes", *(column.stored_as for column in LISTINGS.columns)]
    before = list(Listing.objects.order_by("key").values(*fields))
    call_command("export_catalog", "listings", tmp_path / "homes.csv")
    Listing.objects.all().delete()
    call_command("import_listings", tmp_path / "homes.csv")
    assert len(before) == 2
    assert list(Listing.objects.order_by("key").values(*fields)) == before


def test_no_text_starts_like_a_formula(db):
    upsert(LISTINGS, [HOME])
    rows = csv.reader(io.StringIO("".join(csv_text(LISTINGS, Listing.objects.all()))))
    assert [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))] == ["-1.2340"]


texts = st.text("'=-+@012.,;|\"[] \neé€", max_size=6) | st.sampled_from(["n/a", "true", "NA", "1,234"])
values = texts | st.integers(-(10**17), 10**17) | st.floats(-1e20, 1e20) | st.lists(texts, max_size=2)


@settings(
    derandomize=True,
    max_examples=25,
    phases=[Phase.generate],
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(texts, st.lists(texts, max_size=2), values), min_size=8, max_size=8))
def test_any_values_round_trip(load, homes):
    rows = [
        {"id": number, "title": title, "amenities": amenities, "attributes": {"extra": value}}
        for number, (title, amenities, value) in enumerate(homes)
    ]
    upsert(LISTINGS, rows)
    assert load("".join(csv_text(LISTINGS, Listing.objects.all()))).counts == {"unchanged": 8}
