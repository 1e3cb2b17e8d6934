import io
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone
from PIL import Image as Pillow

from foundation.images import forget_unused_images
from foundation.models import Attribute, Image, Partner, SiteIdentity
from listings.models import Listing, Sale
from tourism.models import Place

LISTINGS = "/admin/listings/listing/"


def picture(colour, name="room.jpg"):
    content = io.BytesIO()
    Pillow.new("RGB", (40, 30), colour).save(content, "JPEG")
    return SimpleUploadedFile(name, content.getvalue())


def edit(record):
    return f"/admin/{record._meta.app_label}/{record._meta.model_name}/{record.pk}/change/"


def found(operator, words):
    return {each.key for each in operator.get(LISTINGS, {"q": words}).context["cl"].result_list}


def test_saving_an_untouched_form_changes_nothing(operator):
    listing = Listing.objects.create(
        key="a",
        amenities=["Washer, dryer", "Lift"],
        photos=["https://example.com/a,b.jpg", "https://example.com/c.jpg"],
        attributes={"floor": 3, "code": "007", "rooms": "4", "pets": False, "views": ["sea", 1], "note": "two\nlines"},
        translations={"fr": {"title": "Été"}},
        latitude=48.123456789,
        longitude=2.5,
    )
    before = Listing.objects.values().get()
    operator.submit(edit(listing))
    assert Listing.objects.values().get() == before


def test_a_new_listing_gets_an_id_a_date_and_typed_private_attributes(operator):
    pairs = {"attributes-name": ["floor", "owner", "lift", "unused"], "attributes-value": ["3", "0612", "true", ""]}
    operator.submit(LISTINGS + "add/", {"title": "Attic", "currency": "eur", "amenities": "A\r\n\r\nB\r\n"} | pairs)
    listing = Listing.objects.live().get()
    assert listing.key and listing.listed_at
    assert (listing.currency, listing.amenities) == ("EUR", ["A", "B"])
    assert listing.attributes == {"floor": 3, "owner": "0612", "lift": True}
    assert dict(Attribute.objects.values_list("name", "public")) == {"floor": False, "owner": False, "lift": False}


@pytest.mark.parametrize(
    ("page", "values", "cause"),
    [
        ("listings/listing", {"latitude": "48"}, "both a latitude and a longitude"),
        ("listings/listing", {"latitude": "91", "longitude": "2"}, "less than or equal to 90"),
        ("listings/listing", {"currency": "€"}, "such as EUR"),
        ("listings/listing", {"photos": "javascript:alert(1)"}, "not a web address"),
        ("listings/listing", {"attributes-name": ["a", "a"], "attributes-value": ["1", "2"]}, "given twice"),
        ("listings/listing", {"attributes-name": "", "attributes-value": "1"}, "has no name"),
        ("listings/listing", {"translations": "[1]"}, "texts by language"),
        ("listings/sale", {"sold_at": "2020-01-01"}, "required"),
        ("tourism/place", {"name": "Zoo"}, "needs a latitude"),
        ("tourism/place", {"name": "Zoo", "latitude": 1, "longitude": 1, "opening_hours": "often"}, "cannot be read"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(operator, page, values, cause):
    assert cause in operator.submit(f"/admin/{page}/add/", values, refused=True).text
    assert not any(model.objects.exists() for model in (Listing, Sale, Place))


def test_typed_values_are_cleaned_as_a_files_are(operator):
    pairs = {"attributes-name": ["huge", "fee"], "attributes-value": ["1.5e999", "12.5"]}
    operator.submit(LISTINGS + "add/", {"translations": r'{"FR": {"title": "Été\u0000"}}'} | pairs)
    assert Listing.objects.values_list("translations", "attributes").get() == ({"fr": {"title": "Été"}}, {"fee": 12.5})


def test_a_partners_record_says_which_fields_are_edited(operator):
    listing = Listing.objects.create(key="a", partner=Partner.objects.create(name="Portal"))
    operator.submit(edit(listing), {"title": "Attic"})
    assert "Portal. Edited by hand, so imports leave these as they are: title." in operator.get(edit(listing)).text


def test_photos_are_stored_served_reordered_and_removed(operator, homes):
    operator.submit(edit(homes[0]), {"uploads": [picture("red"), picture("blue")]})
    red, blue = Listing.objects.get(key="h0").photos
    assert Pillow.open(io.BytesIO(operator.get(red).content)).convert("RGB").getpixel((0, 0))[0] > 200
    operator.submit(edit(homes[0]), {"photos": [blue, red], "photo_address": "https://example.com/a.jpg"})
    assert Listing.objects.get(key="h0").photos == [blue, red, "https://example.com/a.jpg"]
    operator.submit(edit(homes[0]), {"photos": []})
    assert Listing.objects.get(key="h0").photos == []


def test_an_upload_survives_an_error_in_another_field(operator, homes):
    reply = operator.submit(edit(homes[0]), {"uploads": picture("red"), "price": "-1"}, refused=True)
    assert f'value="{Image.objects.get().get_absolute_url()}" checked' in reply.text


def test_a_file_that_is_no_picture_is_named(operator, homes):
    reply = operator.submit(edit(homes[0]), {"uploads": SimpleUploadedFile("plan.pdf", b"%PDF")}, refused=True)
    assert "plan.pdf: This is not a whole" in reply.text


def test_edits_and_bulk_actions_survive_the_next_import(operator, tmp_path):
    feed = tmp_path / "feed.csv"
    feed.write_text("id,title,area,status,agent_email\na,Flat,30,live,x@example.com\n")
    call_command("import_listings", feed)
    listing = Listing.objects.get()
    operator.submit(edit(listing), {"title": "Lovely flat"})
    operator.act(LISTINGS, "withdraw", [listing])
    operator.act(LISTINGS, "assign", [listing], confirmed="yes", agent_email="y@example.com")
    feed.write_text(feed.read_text().replace("30", "35"))
    call_command("import_listings", feed)
    stored = Listing.objects.values_list("title", "area", "status", "agent_email").get()
    assert stored == ("Lovely flat", 35, "withdrawn", "y@example.com")


@pytest.mark.parametrize(("action", "in_feed"), [("hide_addresses", "no"), ("show_addresses", "yes")])
def test_hiding_or_showing_addresses_in_bulk_survives_the_next_import(operator, tmp_path, action, in_feed):
    feed = tmp_path / "feed.csv"
    feed.write_text(f"id,area,hide_address\na,30,{in_feed}\n")
    call_command("import_listings", feed)
    operator.act(LISTINGS, action, Listing.objects.all())
    feed.write_text(feed.read_text().replace("30", "35"))
    call_command("import_listings", feed)
    assert Listing.objects.values_list("area", "hide_address").get() == (35, action == "hide_addresses")


def test_deleting_asks_first_and_keeps_to_the_filter(operator, homes):
    address, everything = LISTINGS + "?offer__exact=rent", {"select_across": "1"}
    assert "Delete: 20 listings" in operator.act(address, "delete_selected", homes[:1], **everything).text
    assert Listing.objects.count() == 60
    operator.act(address, "delete_selected", homes[:1], confirmed="yes", **everything)
    assert list(Listing.objects.values_list("offer", flat=True)) == ["sale"] * 40


def test_publishing_says_when_a_listing_stays_hidden(operator, homes):
    Listing.objects.filter(key="h0").update(expires_at=timezone.now() - timedelta(days=1))
    operator.act(LISTINGS, "publish", homes[:2])
    assert "because of an expiry date: 1 listing." in operator.get(LISTINGS).text


def test_search_finds_by_words_id_agent_and_hidden_address(operator, homes):
    Listing.objects.create(key="x/1", title="Café", address="9 rue Cachée", hide_address=True, agent_email="A@b.fr")
    for words in ("cafe", "x/1", "a@b.fr", "rue Cachée"):
        assert found(operator, words) == {"x/1"}
    assert found(operator, "nowhere") == set()


def test_an_attribute_shows_on_the_site_once_it_is_switched_to_public(operator, client):
    listing = Listing.objects.create(key="a", attributes={"heating": "Geothermal"})
    Attribute.objects.create(catalog="listings", name="heating")
    assert "Geothermal" in operator.get("/admin/foundation/attribute/").text
    assert "Geothermal" not in client.get(listing.get_absolute_url()).text
    operator.submit("/admin/foundation/attribute/", {"form-0-public": "on"})
    assert "Geothermal" in client.get(listing.get_absolute_url()).text


def test_a_removed_photo_is_forgotten_once_nothing_shows_it(operator, homes):
    operator.submit(edit(homes[0]), {"uploads": [picture(colour) for colour in ("red", "blue", "green", "white")]})
    kept, shared, logo, removed = Listing.objects.get(key="h0").photos
    operator.submit(edit(homes[0]), {"photos": [kept]})
    Place.objects.create(key="p", name="Zoo", latitude=1, longitude=1, photos=[f"https://example.com{shared}"])
    SiteIdentity.objects.create(logo=next(image for image in Image.objects.all() if image.digest in logo))
    forget_unused_images()
    assert Image.objects.count() == 4
    Image.objects.update(stored_at=timezone.now() - timedelta(days=2))
    forget_unused_images()
    assert [operator.get(each).status_code for each in (kept, shared, logo, removed)] == [200, 200, 200, 404]
