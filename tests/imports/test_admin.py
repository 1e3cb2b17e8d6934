import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from foundation.imports import runs
from foundation.models import ImportRun, Source
from listings.imports import SALES
from listings.models import Listing, Sale

ADD = "/admin/foundation/importrun/add/"


def upload(client, text, **fields):
    reply = client.post(ADD, {"catalog": "listings", "file": SimpleUploadedFile("homes.csv", text.encode())} | fields)
    for run in ImportRun.objects.all():
        runs.run_import(run.pk)
    return reply


def press(client, address, button, **changes):
    shown = {field.name: field.value() or "" for field in client.get(address).context["form"]}
    client.post(address, shown | changes | {button: ""})
    runs.run_import(ImportRun.objects.first().pk)


def test_an_operator_uploads_maps_and_imports_through_a_worker(page, worker, admin_client, live_server, tmp_path):
    source = Source.objects.create(catalog="listings", name="agency")
    (tmp_path / "homes.csv").write_text("Ref;Cost;Town;listed\n1;250000;Sète;01/02/2024\n2;cheap;Nice;\n")
    page.context.add_cookies([{"name": "sessionid", "value": admin_client.session.session_key, "url": live_server.url}])
    page.goto(ADD)
    page.select_option("[name=catalog]", "listings")
    page.select_option("[name=source]", str(source.pk))
    page.set_input_files("[name=file]", tmp_path / "homes.csv")
    page.click("[name=_save]")
    expect(page.get_by_role("status")).to_contain_text("day or the month first", timeout=60_000)

    page.select_option("[name=dates]", "dmy")
    page.get_by_label("Cost").select_option("price")
    page.get_by_role("button", name="Check again").click()
    page.get_by_text("Ready to import").wait_for()
    assert not Listing.objects.exists()

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Imported", timeout=20_000)
    assert Listing.objects.values_list("key", "price", "listed_at__month").get() == ("agency:1", 250_000, 2)
    assert Source.objects.get().options["columns"] == {"Cost": "price"}
    with page.expect_download() as download:
        page.get_by_text("Download them all").click()
    assert "3,refused,price: 'cheap' is not a number" in download.value.path().read_text()


def test_a_changed_mapping_is_previewed_before_it_is_applied(admin_client):
    address = upload(admin_client, "id,price\na,250\n").url
    press(admin_client, address, "apply", unit1="thousand")
    assert not Listing.objects.exists()
    press(admin_client, address, "apply")
    assert Listing.objects.get().price == 250_000


def test_a_shrunken_file_is_applied_once_the_operator_has_seen_the_warning(admin_client, load):
    load("id,price\n" + "".join(f"{number},100\n" for number in range(20)))
    address = upload(admin_client, "id,price\n1,100\n", complete="on").url
    assert "lacks 19 of the 20" in admin_client.get(address).text
    assert (
        ImportRun.objects.get().message == "Only a preview: 0 created, 0 updated, 1 unchanged, 0 refused, 19 archived."
    )
    press(admin_client, address, "apply")
    assert Listing.objects.live().count() == 1


@pytest.mark.parametrize(("verbs", "left"), [("change", 2), ("change|delete", 1)])
def test_confirming_that_sales_are_gone_takes_the_permission_to_delete(client, django_user_model, load, verbs, left):
    clerk = django_user_model.objects.create(username="clerk", is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(codename__regex=f"_importrun$|^({verbs})_sale$"))
    client.force_login(clerk)
    file = "id,price,sold_at\na,100,2024-01-31\n"
    load(file + "b,100,2024-01-31\n", SALES)
    address = upload(client, file, catalog="sales", complete="on").url
    assert "Import, and delete the missing records" in client.get(address).text
    press(client, address, "apply")
    assert Sale.objects.count() == left


def test_importing_takes_the_permission_to_change_the_catalog(client, django_user_model):
    clerk = django_user_model.objects.create(username="clerk", is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(codename__in=["add_importrun", "view_importrun"]))
    client.force_login(clerk)
    assert "may not change this catalog" in upload(client, "id,price\na,250\n").text
    run = ImportRun.objects.create(catalog="listings", file_name="homes.csv")
    assert client.get(f"/admin/foundation/importrun/{run.pk}/problems.csv").status_code == 404


@pytest.mark.filterwarnings("error:The default scheme")
def test_a_feed_address_without_a_scheme_is_https(admin_client):
    admin_client.post("/admin/foundation/source/add/", {"catalog": "listings", "name": "a", "url": "example.org/a.xml"})
    assert Source.objects.get().url == "https://example.org/a.xml"


@pytest.mark.parametrize("has_address", [False, True])
def test_a_source_is_made_once_and_fetched_only_if_it_has_an_address(admin_client, feed_server, has_address):
    url = feed_server.url if has_address else ""
    fields = {"catalog": "listings", "name": "agency", "url": url}
    assert admin_client.post("/admin/foundation/source/add/", fields).status_code == 302
    assert "already exists" in admin_client.post("/admin/foundation/source/add/", fields).text
    page = f"/admin/foundation/source/{Source.objects.get().pk}"
    assert admin_client.post(f"{page}/change/", {"url": url, "every_hours": 6}).status_code == 302
    admin_client.post(f"{page}/fetch_and_preview/", {"_form_submitted": "1"})
    assert ImportRun.objects.filter(dry_run=True).count() == has_address
