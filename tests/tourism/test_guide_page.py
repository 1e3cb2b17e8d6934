import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from recommender.models import ServedList
from tests.tourism import paris
from tests.tourism.paris import DAY, HERE, WEDNESDAY
from tourism import suggestions
from tourism.models import Forecast, OptIn, Place, Traveller

BROWSER = {"User-Agent": "Mozilla/5.0 Firefox/140.0"}
CHOICES = {"interest": "Museum", "transport": "cycling", "surprise": "1", "latitude": "48.860123", "longitude": "2.35"}


@pytest.fixture
def tourist(page, clock):
    paris.build()
    page.set_viewport_size({"width": 390, "height": 844})
    page.context.grant_permissions(["geolocation"])
    page.context.set_geolocation({"latitude": HERE[0], "longitude": HERE[1]})
    page.goto("/guide/")
    with page.expect_response("**/consent/"):
        page.get_by_role("button", name="Yes, personalise").click()
    return page


@pytest.mark.parametrize("trained", [False, True])
def test_a_museum_lover_on_a_rainy_afternoon_gets_an_open_museum_and_another_tomorrow(
    tourist, clock, settings, trained
):
    if trained:
        paris.train()
    settings.WEATHER = "met-norway"
    Forecast.objects.create(north=489, east=24, hours=[[(WEDNESDAY + n * DAY).timestamp(), "rainy"] for n in (0, 1)])
    names, first = tourist.locator(".card h3"), tourist.locator(".card").first

    tourist.get_by_label("Museums").check()
    tourist.wait_for_url("**interest=Museum**")
    tourist.get_by_role("button", name="Use my position").click()
    expect(first).to_contain_text("min walk")
    expect(first).to_contain_text("Indoors, open until 18:00")
    expect(tourist.get_by_role("link", name="MET Norway")).to_be_visible()
    today = names.all_inner_texts()
    assert today[0].startswith("Museum")
    assert not [name for name in today if name.startswith(("Park", "Closed", "Far", "Hotel", "Station"))]
    assert (ServedList.objects.latest("time").model_version is not None) == trained
    tourist.reload()
    assert names.all_inner_texts() == today

    clock.now += DAY
    tourist.goto("/guide/")
    tourist.get_by_role("button", name="Use my position").click()
    expect(first).to_contain_text("min walk")
    assert names.first.inner_text().startswith("Museum")
    assert names.first.inner_text() != today[0]


def test_a_tourist_picks_a_spot_opts_in_is_told_what_is_near_and_stops(tourist):
    tourist.goto("/guide/?latitude=48.86&longitude=2.35")
    tourist.get_by_role("region", name="Map").click(position={"x": 60, "y": 200})
    tourist.wait_for_url(re.compile(r"longitude=2\.3[34]"))  # west of the start, by as much as the zoom makes it
    been = tourist.locator(".card h3").first.inner_text()
    tourist.get_by_role("button", name="Been there").first.click()
    expect(tourist.locator(".cards")).not_to_contain_text(been)
    tourist.get_by_role("button", name="Turn on suggestions").click()
    expect(tourist.locator("#suggestion")).to_contain_text("You are near Park")
    assert [
        fault["id"] for fault in Axe().run(tourist).response["violations"] if fault["impact"] in ("serious", "critical")
    ] == []
    tourist.get_by_role("button", name="Stop these").click()
    expect(tourist.get_by_role("button", name="Turn on suggestions")).to_be_visible()
    assert not OptIn.objects.exists()


def test_without_consent_choices_ride_in_the_address_and_nothing_is_stored(town, clock, client):
    reply = client.post("/guide/choices/", CHOICES, headers=BROWSER, follow=True)
    assert (
        reply.redirect_chain[0][0]
        == "/guide/?latitude=48.86&longitude=2.35&interest=Museum&transport=cycling&surprise=1"
    )
    assert reply.context["entries"][0][0].name.startswith("Museum")
    assert "min by bike" in reply.text
    assert client.post("/guide/suggestions/", headers=BROWSER).status_code == 403
    assert (client.cookies, Traveller.objects.count(), ServedList.objects.get().visitor) == ({}, 0, None)


def test_a_wrong_value_in_the_address_is_named_and_the_rest_still_count(town, clock, client):
    reply = client.get("/guide/", CHOICES | {"transport": "balloon", "latitude": "nan"}, headers=BROWSER)
    assert "balloon is not one of the available choices" in reply.text
    assert reply.context["entries"][0][0].categories == ["tourism=museum"]


def test_the_guide_says_so_when_nothing_is_in_reach(town, client):
    assert "Nothing is open within reach" in client.get("/guide/?latitude=0&longitude=0").text
    Place.objects.all().delete()
    assert client.get("/guide/").status_code == 200


def test_a_subscription_from_the_page_gets_pushes_and_an_unknown_service_is_refused(town, clock, client, push_service):
    client.post("/consent/", {"answer": "yes"}, headers=BROWSER)
    unknown = json.dumps(push_service.subscription | {"endpoint": "https://push.example/a"})
    for refused in (unknown, "{"):
        assert client.post("/guide/suggestions/", {"subscription": refused}).status_code == 400
    clock.now = WEDNESDAY.replace(hour=18)
    client.post("/guide/suggestions/", CHOICES | {"subscription": json.dumps(push_service.subscription)})
    suggestions.push_if_due(OptIn.objects.get().visitor)
    assert push_service.messages()[0]["title"].startswith("For dinner")


def test_the_browsers_worker_shows_a_push_with_a_button_to_stop(page, live_server):
    page.context.grant_permissions(["notifications"])
    page.goto("/guide/")
    devtools, registered = page.context.new_cdp_session(page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registered.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")
    # Subscribing would call the browser's own push service, so the message is handed to the worker directly.
    page.evaluate(
        "async () => { self.worker = await navigator.serviceWorker.register('/static/foundation/push-worker.js') }"
    )
    shown = "async () => (await worker.getNotifications()).map((each) => [each.title, each.actions[0].title])"
    message = {"title": "For lunch", "body": "Indoors", "url": "/", "tag": "a", "stop_url": "/", "stop_label": "Stop"}
    for _attempt in range(50):
        page.wait_for_timeout(200)
        if notifications := page.evaluate(shown):
            break
        for each in registered[:1]:
            push = {"origin": live_server.url, "registrationId": each["registrationId"], "data": json.dumps(message)}
            devtools.send("ServiceWorker.deliverPushMessage", push)
    assert notifications == [["For lunch", "Stop"]]
