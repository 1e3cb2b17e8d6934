"""In Chromium. The `page` fixture fails a test on any console error."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from listings.models import Enquiry, Listing
from tourism.models import Place

expect.set_options(timeout=20_000)


@pytest.fixture
def page(page):
    """Without fades, in the midst of which axe would find too little contrast."""
    page.emulate_media(reduced_motion="reduce")
    return page


def check(page):
    """Nothing serious for axe, and nothing wider than the screen."""
    expect(page.locator(".htmx-request")).to_have_count(0)
    found = Axe().run(page).response["violations"]
    serious = [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]
    assert serious == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_home_seeker_on_a_desktop(page, town):
    Listing.objects.update(energy_class="C", bedrooms=1, amenities=["lift"])
    page.goto("/")
    check(page)
    page.get_by_role("button", name="Yes, personalise").click()
    expect(page.locator(".consent")).to_have_count(0)
    page.get_by_role("searchbox").fill("PORTVILLE")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Places to stay 80")

    page.locator(".marker.cluster").last.click()
    page.get_by_role("button", name="Search this area").click()
    expect(page.locator("h1")).to_have_text("Places to stay 40")
    page.get_by_role("link", name="Remove: Map area").click()
    expect(page.locator("h1")).to_have_text("Places to stay 80")

    page.get_by_text("Filters").click()
    page.get_by_role("checkbox", name="Museum").check()
    expect(page.get_by_role("button", name="Show 40 results")).to_be_visible()
    check(page)
    page.keyboard.press("Escape")
    page.get_by_label("Sort by").select_option("price")
    expect(page).to_have_url(re.compile(r"/homes/\?q=PORTVILLE&nearby=Museum&sort=price$"))

    page.get_by_role("button", name="Save: Room 0 in").click()
    expect(page.get_by_role("button", name="Save: Room 0 in")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Save search").click()
    check(page)
    page.get_by_role("button", name="Save without alerts").click()
    expect(page.get_by_role("link", name="Museum within a walk")).to_be_visible()
    check(page)

    page.get_by_role("link", name="Room 0 in Harbour").click()
    expect(page.locator(".marker.here")).to_be_visible()
    check(page)
    page.get_by_label("Your name").fill("A visitor")
    page.get_by_label("E-mail").fill("visitor@example.org")
    page.get_by_role("button", name="Send enquiry").click()
    expect(page.get_by_text("we have your message")).to_be_visible()
    assert Enquiry.objects.get().listing.key == "room0"

    page.get_by_role("link", name="Your history and privacy").click()
    expect(page.get_by_role("cell", name="Enquired")).to_be_visible()
    check(page)
    page.get_by_role("button", name="Erase my history").click()
    expect(page.get_by_text("We hold no clicks of yours.")).to_be_visible()


def test_tourist_on_a_phone(page, town):
    Place.objects.update(opening_hours="24/7", website="https://example.org/")
    page.set_viewport_size({"width": 360, "height": 740})
    page.context.grant_permissions(["geolocation"])
    page.context.set_geolocation({"latitude": 48.0, "longitude": 2.001})
    page.goto("/")
    page.get_by_role("button", name="Yes, personalise").click()
    expect(page.locator(".consent")).to_have_count(0)
    page.get_by_role("link", name="Museums").click()
    page.get_by_text("Filters").click()
    page.get_by_role("button", name="From me").click()
    expect(page).to_have_url(re.compile(r"near=48.000,2.001&radius=2&place_class=Museum"))
    page.get_by_role("button", name="Show 12 results").click()
    expect(page.locator(".card h3").first).to_have_text("Museum 0")
    check(page)

    page.get_by_role("searchbox").fill("museum 7")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Places 1")
    page.get_by_role("button", name="Map", exact=True).click()
    page.locator(".marker").press("Enter")
    check(page)
    page.locator(".leaflet-popup").get_by_role("link", name="Museum 7").click()
    expect(page.get_by_text("Open now")).to_be_visible()
    check(page)

    page.locator("[data-strip=stays] h3 a").first.click()
    expect(page.get_by_role("heading", name="Within a walk")).to_be_visible()
    check(page)


def test_going_back_to_the_home_page_shows_the_click_just_made(page, town):
    page.goto("/")
    page.get_by_role("button", name="Yes, personalise").click()
    expect(page.locator(".consent")).to_have_count(0)
    page.locator(".card h3 a").first.click()
    expect(page.get_by_role("button", name="Send enquiry")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Homes you looked at")).to_be_visible()


@pytest.mark.usefixtures("transactional_db", "town")
def test_search_saving_and_enquiry_work_without_javascript(browser, live_server):
    page = browser.new_context(base_url=live_server.url, java_script_enabled=False).new_page()
    page.goto("/homes/")
    page.get_by_role("button", name="No thanks").click()
    page.get_by_text("Filters").click()
    page.get_by_label("Highest price").fill("50")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Save: Room 0 in").click()
    expect(page.get_by_role("button", name="Save: Room 0 in")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Room 0 in Harbour").click()
    page.get_by_label("Your name").fill("A visitor")
    page.get_by_label("E-mail").fill("visitor@example.org")
    page.get_by_role("button", name="Send enquiry").click()
    expect(page.get_by_text("we have your message")).to_be_visible()
