import io

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image as Pillow

from foundation import formats
from foundation.models import Image, SiteIdentity

pytestmark = pytest.mark.django_db
FORM = {"name": "Côte Homes", "colour": "#7a1f3d", "area_unit": "m2"}
ADMIN = "/admin/foundation/siteidentity/"


def photo():
    file, notes = io.BytesIO(), Pillow.Exif()
    notes[0x0112], notes[0x010E] = 6, "17 Secret Lane"
    Pillow.new("RGB", (3000, 1500), "teal").save(file, "JPEG", exif=notes)
    return file.getvalue()


def test_operator_sets_name_colour_and_logo(admin_client, client):
    admin_client.post(admin_client.get(ADMIN).url, FORM | {"new_logo": SimpleUploadedFile("logo.jpg", photo())})
    page, logo = client.get("/").text, SiteIdentity.objects.get().logo.get_absolute_url()
    assert "<title>Côte Homes</title>" in page
    assert f'<img src="{logo}"' in page
    assert client.get(logo)["Content-Type"] == "image/webp"
    assert "--brand: #7a1f3d" in client.get("/theme.css").text


@pytest.mark.parametrize(("colour", "cause"), [("#ffdd00", "hard to read"), ("red;}", "such as #14604f")])
def test_unreadable_colour_is_refused(admin_client, colour, cause):
    assert cause in admin_client.post(admin_client.get(ADMIN).url, FORM | {"colour": colour}).text


def test_upload_is_upright_smaller_without_metadata_and_kept_once():
    content = bytes(Image.store(io.BytesIO(photo())).content)
    assert Pillow.open(io.BytesIO(content)).size == (1000, 2000)
    assert b"Secret" not in content
    Image.store(io.BytesIO(photo()))
    assert Image.objects.count() == 1


@pytest.mark.parametrize("content", [b"", b"<svg xmlns='http://www.w3.org/2000/svg'/>", photo()[:2000]], ids=len)
def test_what_is_not_a_picture_is_refused(content):
    with pytest.raises(ValidationError, match="not a whole JPEG"):
        Image.store(io.BytesIO(content))


@pytest.mark.parametrize(
    ("amount", "currency", "full", "short"),
    [
        (1_260_000, "EUR", "€1,260,000", "€1.3M"),
        (49.5, "USD", "$49.50", "$49.50"),
        (1800, "JPY", "¥1,800", "¥1,800"),
        (450_000, "", "450,000", "450K"),
        (None, "EUR", "", ""),
    ],
)
def test_money(amount, currency, full, short):
    assert (formats.money(amount, currency), formats.money(amount, currency, short=True)) == (full, short)


def test_units_follow_the_identity():
    def written():
        values = [
            formats.area(100),
            formats.distance(0.123),
            formats.distance(0.999),
            formats.distance(16.1),
            formats.money(5),
        ]
        return " | ".join(values).replace("\u00a0", " ")

    assert written() == "100 m² | 120 m | 1 km | 16 km | 5"
    SiteIdentity.objects.create(area_unit="ft2", currency="USD")
    assert written() == "1,076 ft² | 400 ft | 0.6 mi | 10 mi | $5"
