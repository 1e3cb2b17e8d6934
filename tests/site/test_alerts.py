import json
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from listings import tasks
from listings.models import Listing, SavedSearch

SAVE = "/searches/new/?offer=sale&max_price=300"


@pytest.fixture(autouse=True)
def old_listings(db, settings):
    settings.EMAIL_CONFIGURED = True
    Listing.objects.bulk_create(Listing(key=f"at{price}", price=price, currency="EUR") for price in (100, 200, 400))


@pytest.fixture
def confirmed(client, mailoutbox):
    client.post(SAVE, {"email": "seeker@example.org"})
    tasks.ask_to_confirm()
    client.post(re.search(r"/searches/\S+", mailoutbox.pop().body)[0])


def reprice(key, price):
    Listing.objects.filter(key=key).update(price=price)


def test_nothing_is_mailed_until_the_link_in_the_mail_is_confirmed(client, mailoutbox):
    client.post(f"{SAVE}&q=cheap pills", {"email": "seeker@example.org"})
    tasks.send_alerts()
    [request] = mailoutbox
    assert "pills" not in request.subject + request.body
    link = re.search(r"/searches/\S+", request.body)[0]
    client.get(link)
    client.post(link.partition("?")[0])
    Listing.objects.create(key="new", price=5, title="Cheap pills")
    tasks.send_alerts()
    assert len(mailoutbox) == 1
    Client().post(link)
    tasks.send_alerts()
    assert mailoutbox[1].subject.startswith("1 new listing: ")


def test_new_listings_and_price_drops_are_told_once(confirmed, mailoutbox):
    Listing.objects.create(key="new", price=250)
    Listing.objects.create(key="dear", price=900)
    Listing.objects.create(key="draft", price=250, status="withdrawn")
    reprice("at400", 290)
    reprice("at200", 150)
    reprice("at200", 210)
    reprice("at100", 120)
    tasks.send_alerts()
    tasks.send_alerts()
    [mail] = mailoutbox
    assert mail.subject == "1 new listing, 1 price drop: Homes for sale, Up to €300"
    assert re.findall(r"/homes/(\w+)/", mail.body) == ["new", "at400"]
    assert "(was €400)" in mail.body

    Listing.objects.filter(key="draft").update(status="live")
    tasks.send_alerts()
    assert re.findall(r"/homes/(\w+)/", mailoutbox[1].body) == ["draft"]


def test_one_click_in_a_mail_program_stops_the_alerts(confirmed, client, mailoutbox):
    reprice("at200", 150)
    tasks.send_alerts()
    stop = re.search(r"/searches/[^>]+", mailoutbox[0].extra_headers["List-Unsubscribe"])[0]
    client.get(stop)
    assert SavedSearch.objects.exists()
    assert Client(enforce_csrf_checks=True).post(stop, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert not SavedSearch.objects.exists()


def test_push_is_tried_again_after_a_failure_and_dropped_when_gone(client, push_service):
    client.post(SAVE, {"subscription": json.dumps(push_service.subscription)})
    reprice("at200", 150)
    for push_service.status in (503, 201, 201):
        tasks.send_alerts()
    assert [(message["title"], message["url"]) for message in push_service.messages()] == [
        ("1 price drop", "/homes/at200/")
    ] * 2
    push_service.status = 410
    reprice("at200", 140)
    tasks.send_alerts()
    assert SavedSearch.objects.get().subscription is None


def test_search_is_kept_once_and_shown_only_to_its_browser(client):
    client.post(SAVE)
    client.post(f"{SAVE}&sort=price")
    assert SavedSearch.objects.count() == 1
    assert "Homes for sale, Up to €300" in client.get("/saved/").text
    assert "Up to €300" not in Client().get("/saved/").text


def test_unconfirmed_address_is_forgotten(client):
    client.post(SAVE, {"email": "stranger@example.org"})
    SavedSearch.objects.update(created_at=timezone.now() - timedelta(days=4))
    tasks.send_alerts()
    assert SavedSearch.objects.get().email == ""


def test_no_address_is_asked_for_without_a_mail_server(client, settings):
    settings.EMAIL_CONFIGURED = False
    assert 'name="email"' not in client.get(SAVE).text


def test_search_saved_while_all_was_for_sale_never_tells_of_rentals(client, push_service):
    client.post("/searches/new/?max_price=300", {"subscription": json.dumps(push_service.subscription)})
    Listing.objects.create(key="rental", offer="rent", price=250)
    Listing.objects.create(key="new", price=250)
    tasks.send_alerts()
    assert [(message["title"], message["url"]) for message in push_service.messages()] == [
        ("1 new listing", "/homes/new/")
    ]


def test_long_title_is_cut_to_fit_in_any_script(client):
    client.post(f"{SAVE}&q={'บ้าน' * 50}")
    title = SavedSearch.objects.get().title
    assert (len(title), title[-1]) == (200, "…")


@pytest.mark.parametrize("subscription", ["{", "[" * 2000], ids=["cut short", "nested"])
def test_unreadable_subscription_is_refused_with_its_cause(client, subscription):
    assert "is not JSON" in client.post(SAVE, {"subscription": subscription}).text
    assert not SavedSearch.objects.exists()
