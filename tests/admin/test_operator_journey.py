import io

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone
from PIL import Image
from playwright.sync_api import expect

from listings.models import Listing
from recommender.models import Scenario, TrainingRun
from recommender.rollups import roll_up
from recommender.serving import Ask, recommend


def check(page):
    faults = [fault for fault in Axe().run(page).response["violations"] if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in faults] == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def picture(colour):
    content = io.BytesIO()
    Image.new("RGB", (60, 40), colour).save(content, "PNG")
    return {"name": f"{colour}.png", "mimeType": "image/png", "buffer": content.getvalue()}


def open_from_menu(page, name):
    page.locator("#nav-sidebar-apps").get_by_role("link", name=name).last.click()


def save(page):
    page.get_by_role("button", name="Save and continue editing").click()
    expect(page.get_by_text("successfully")).to_be_visible()


def test_an_operator_adds_a_home_promotes_it_and_retrains(page, admin_user, homes):
    recommend(Ask("listings"))
    roll_up()
    page.set_viewport_size({"width": 1360, "height": 900})
    page.goto("/admin/")
    check(page)
    page.get_by_label("Username").fill("admin")
    page.locator("#id_password").fill("password")
    page.get_by_role("button", name="Log in").click()
    page.wait_for_function("() => Object.keys(window.Chart?.instances ?? {}).length === 6")
    check(page)

    open_from_menu(page, "home Listings")
    page.get_by_title("Add listing").click()
    page.get_by_label("Title").fill("Lighthouse keeper's cottage")
    page.get_by_label("Add photos").set_input_files([picture("red"), picture("blue")])
    expect(page.locator(".field-uploads [type=text]")).to_have_value("red.png, blue.png")
    page.locator(".map").click()
    for name, value in [("floor", "2"), ("heating", "Wood")]:
        row = page.locator(".pair").nth(page.locator(".pair").count() - 1)
        row.get_by_label("Name").fill(name)
        row.get_by_label("Value").fill(value)
    save(page)
    cottage = Listing.objects.get(title__startswith="Lighthouse")
    assert (cottage.latitude, cottage.longitude) == pytest.approx((45.7, 4.8), abs=0.01)
    assert cottage.attributes == {"floor": 2, "heating": "Wood"}
    check(page)
    page.get_by_role("button", name="Move up").last.click()
    with page.expect_navigation():
        save(page)
    assert Listing.objects.get(pk=cottage.pk).photos == cottage.photos[::-1]

    open_from_menu(page, "home Listings")
    page.get_by_role("row", name="Flat 59").get_by_role("checkbox").check()
    page.locator("[name=action]").select_option("withdraw")
    check(page)
    page.locator("[name=index]").click()
    expect(page.get_by_text("Withdrawn: 1 listing.")).to_be_visible()

    page.goto(f"/admin/recommender/scenario/{Scenario.objects.get(catalog='listings', slug='for-you').pk}/change/")
    page.get_by_text("Add another Boost").click()
    condition = page.locator("#boosts-group .pair:visible").first
    condition.get_by_label("Condition").select_option("offer")
    expect(condition.get_by_label("Value")).to_have_attribute("placeholder", "sale, rent, stay")
    condition.get_by_label("Value").fill("rent")
    page.get_by_text("Add another Pinned item").click()
    page.locator("#id_pins-0-key").fill("lighth")
    page.locator("#id_pins-0-key").fill(page.locator("#pins-group datalist option").get_attribute("value"))
    check(page)
    save(page)

    page.get_by_role("link", name="Try it in the inspector").click()
    page.get_by_label("Add an item").fill("h3")
    page.get_by_role("button", name="Show the list").click()
    expect(page.locator(".step")).to_contain_text("Flat 3")
    expect(page.locator(".result").first).to_contain_text("Lighthouse keeper's cottage")
    expect(page.locator(".result").first).to_contain_text("Promoted")
    expect(page.locator(".result").nth(1)).to_contain_text("Boosted × 2 (Offer: rent)")
    page.set_viewport_size({"width": 390, "height": 800})
    check(page)

    page.get_by_role("button", name="Menu").press("Enter")
    open_from_menu(page, "Training runs")
    listings = page.get_by_role("region", name="Listings")
    listings.get_by_role("button", name="Retrain now").click()
    expect(listings).to_contain_text("Waiting for its turn")
    TrainingRun.objects.update(state="running", progress=0.4, message="Learning from clicks")
    expect(listings).to_contain_text("Learning from clicks", timeout=20_000)
    check(page)
    TrainingRun.objects.update(state="done", finished_at=timezone.now())
    expect(page.locator("#result_list")).to_contain_text("Done", timeout=20_000)
    expect(listings.get_by_role("button", name="Retrain now")).to_be_enabled()
