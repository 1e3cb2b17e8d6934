import io

from django.core.management import call_command

from listings.models import Enquiry
from tests.prices.town import add_sales


def test_owner_drops_a_pin_gets_an_estimate_and_enquires(page):
    page.goto("/worth/")
    assert page.get_by_text("We know too few prices").is_visible()
    add_sales(60)
    call_command("train", "prices", stdout=io.StringIO())

    page.reload()
    page.locator(".leaflet-container").click()
    page.get_by_label("Area (m²)").fill("80")
    page.get_by_role("button", name="Estimate").click()
    page.locator("#estimate .marker.here").wait_for()
    assert page.locator(".comparables li").count() >= 5

    page.get_by_label("Your name").fill("A. Seller")
    page.get_by_label("E-mail").fill("seller@example.org")
    page.get_by_role("button", name="Send enquiry").dispatch_event("click")
    page.get_by_text("we have your message").wait_for()
    assert "Area (m²): 80" in Enquiry.objects.get().message
