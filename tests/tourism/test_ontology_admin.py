import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from recommender.models import Scenario
from tests.tourism import paris
from tests.tourism.paris import kinds
from tourism.models import Forecast, Place, PlaceClass, RelevanceEdit, Term
from tourism.ontology import relevance, store
from tourism.ontology.graph import FACTORS

CLASSES, TERMS, GRID = "/admin/tourism/placeclass/", "/admin/tourism/term/", "/admin/tourism/relevanceedit/"
NO_TERMS = {"terms-TOTAL_FORMS": 0, "terms-INITIAL_FORMS": 0}


def pk(name):
    return PlaceClass.objects.get(name=name).pk


def cell(name, factor):
    return store.current().nodes[name].relevance.get(factor)


def test_the_tree_counts_places_and_says_how_to_turn_weather_on(town, admin_client, settings):
    page = admin_client.get(CLASSES)
    sights = next(branch for branch in page.context["tree"][0].children if branch.node.name == "CulturalSite")
    assert (sights.places, page.text.count(">Art gallery<")) == (15, 2)
    assert "HEREABOUTS_WEATHER=met-norway" in page.text

    settings.WEATHER = "met-norway"
    assert "Weather is off" not in admin_client.get(CLASSES).text
    Forecast.objects.create(north=0, east=0, error="HTTPError: 429")
    assert "HTTPError: 429" in admin_client.get(GRID).text


@pytest.mark.parametrize(
    ("parents", "cause"),
    [(["Church"], "under itself"), (["CulturalSite"], "under itself"), ([], "at least one parent")],
)
def test_a_cycle_or_an_orphan_is_refused(admin_client, parents, cause):
    form = {"label": "Sight", "parents": list(map(pk, parents))} | NO_TERMS
    assert cause in admin_client.post(f"{CLASSES}{pk('CulturalSite')}/change/", form).text
    assert store.current().nodes["CulturalSite"].parents == ("PlaceOfInterest",)


def test_a_new_class_inherits_and_only_a_class_without_children_can_be_deleted(admin_client):
    form = {"name": "Crypt", "label": "Crypt", "parents": [pk("Church"), pk("Museum")]} | NO_TERMS
    admin_client.post(f"{CLASSES}add/", form)
    assert store.class_of(["Roman crypts"]).setting == "indoor"
    assert admin_client.post(f"{CLASSES}{pk('Church')}/delete/", {"post": "yes"}).status_code == 403
    admin_client.post(f"{CLASSES}{pk('Crypt')}/delete/", {"post": "yes"})
    assert "Crypt" not in store.current().nodes


def test_an_unmapped_category_is_listed_and_can_be_mapped_once(admin_client):
    Place.objects.create(key="1", name="Chez Gégène", categories=["Guinguette"], latitude=48.8, longitude=2.5)
    assert "add/?text=Guinguette" in admin_client.get(TERMS).text
    admin_client.post(f"{TERMS}add/", {"text": "Guinguette", "place_class": pk("BarOrPub")})
    assert "Unmapped" not in admin_client.get(TERMS).text
    assert "already means" in admin_client.post(f"{TERMS}add/", {"text": "guinguettes", "place_class": pk("Spa")}).text


def test_the_ontology_can_be_downloaded_and_uploaded(admin_client):
    exported = admin_client.get(f"{CLASSES}?export").content
    Term.objects.filter(text="tourism=museum").delete()
    assert "0 new" in admin_client.post(CLASSES, {"file": SimpleUploadedFile("o.ttl", exported)}, follow=True).text
    assert store.class_of(["tourism=museum"]).name == "Museum"
    assert "not valid" in admin_client.post(CLASSES, {"file": SimpleUploadedFile("o.ttl", b"?")}, follow=True).text


def test_saving_keeps_a_colleagues_edit_and_undo_never_overwrites_a_later_one(admin_client, admin_user):
    first = relevance.save({("Library", "rainy"): 2}, admin_user)
    stale = {"Library.rainy": 1.271, "initial-Library.rainy": 1.271, "Museum.rainy": 1.5, "initial-Museum.rainy": 1}
    admin_client.post(GRID, stale | {"save": ""})
    assert (cell("Library", "rainy"), cell("Museum", "rainy"), cell("Museum", "night")) == (2, 1.5, 0.788)

    later = relevance.save({("Library", "rainy"): 0}, admin_user)
    assert "changed since" in admin_client.post(GRID, {"undo": first.pk}, follow=True).text
    assert cell("Library", "rainy") == 0
    for edit in (later, first):
        admin_client.post(GRID, {"undo": edit.pk})
    assert cell("Library", "rainy") == 1.271


@pytest.mark.parametrize("value", ["2.1", "-1", "nan", "much"])
def test_a_relevance_outside_its_range_is_refused(admin_client, value):
    assert "Museum, Rain: " in admin_client.post(GRID, {"Museum.rainy": value, "save": ""}).text
    assert cell("Museum", "rainy") == 1


def test_another_class_can_get_its_own_row_and_lose_it(admin_client):
    grid = admin_client.get(f"{GRID}?link=Cinema").context["grid"]
    drawn = {prefix + field.name: field.initial for field in grid for prefix in ("", "initial-")}
    admin_client.post(f"{GRID}?link=Cinema", drawn | {"Cinema.rainy": 2, "save": ""})
    assert (cell("Cinema", "rainy"), cell("Cinema", "night")) == (2, 1.418)
    admin_client.post(GRID, {"undo": RelevanceEdit.objects.get().pk})
    assert store.current().nodes["Cinema"].relevance == {}


def test_the_grid_saves_with_a_row_for_every_class(admin_client, admin_user):
    relevance.save({(name, factor): 1 for name in store.current().names for factor in FACTORS}, admin_user)
    grid = admin_client.get(GRID).context["grid"]
    drawn = {prefix + field.name: field.initial for field in grid for prefix in ("", "initial-")}
    assert len(drawn) == 18 * len(store.current().names)
    admin_client.post(GRID, drawn | {"Cinema.rainy": 2, "save": ""})
    assert cell("Cinema", "rainy") == 2


def test_the_grid_opens_while_the_guides_scenario_names_a_deleted_class(town, admin_client):
    Scenario.objects.filter(slug="things-to-do-now").update(filters={"place_class": "Crypt"})
    assert "Crypt is not a class" in admin_client.get(GRID).text


def test_staff_need_permission_to_look_and_another_to_edit(client, django_user_model):
    user = django_user_model.objects.create(username="agent", is_staff=True)
    client.force_login(user)
    assert [client.get(url).status_code for url in (CLASSES, TERMS, GRID)] == [403] * 3
    user.user_permissions.set(Permission.objects.filter(codename__in=["view_placeclass", "view_relevanceedit"]))
    assert [client.get(url).status_code for url in (CLASSES, GRID)] == [200] * 2
    assert [client.post(url, {"save": ""}).status_code for url in (CLASSES, GRID)] == [403] * 2


def test_an_operator_previews_saves_and_undoes_an_edit(page, admin_client, live_server):
    paris.build()
    page.context.add_cookies(
        [{"name": "sessionid", "value": admin_client.cookies["sessionid"].value, "url": live_server.url}]
    )
    page.goto(GRID)
    before, after = (page.get_by_role("region", name=name).locator("li").first for name in ("Before", "After"))
    page.get_by_label("Place of worship, Rain").fill("2")
    page.keyboard.press("Tab")
    expect(after).to_contain_text("Church")
    expect(before).not_to_contain_text("Church")
    assert kinds(weather="rainy")[0] != "church"
    faults = Axe().run(page, context=".ontology").response["violations"]
    assert [fault["id"] for fault in faults if fault["impact"] in ("serious", "critical")] == []

    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Place of worship, rain: 0.8 → 2")).to_be_visible()
    assert kinds(weather="rainy")[0] == "church"
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone")).to_be_visible()
    assert kinds(weather="rainy")[0] != "church"
