import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection
from django.test import Client
from kombu.exceptions import OperationalError

from foundation.models import SiteIdentity
from listings import enquiries, tasks
from listings.models import Enquiry, Listing
from listings.pages.enquire import EnquiryForm
from recommender.models import Event

MESSAGE = {"name": "A visitor", "email": "visitor@example.org", "message": "Is it <b>free</b> in May?"}


@pytest.fixture
def send(client, settings):
    settings.EMAIL_CONFIGURED = True
    Listing.objects.create(key="a", title="Loft\nwith a view", agent_email="agent@example.org")
    Listing.objects.create(key="b")

    def post(key="a", **changes):
        about = re.search(r'name="about" value="([^"]+)"', client.get(f"/homes/{key}/").text)[1]
        return client.post("/enquiries/", MESSAGE | {"about": about} | changes)

    return post


def test_enquiry_reaches_the_agent_once_and_replies_go_to_the_visitor(send, mailoutbox):
    for _ in range(2):
        assert "we have your message" in send().text
        tasks.mail_enquiries()
    [mail] = mailoutbox
    assert (mail.to, mail.reply_to) == (["agent@example.org"], ["visitor@example.org"])
    assert mail.subject == "Enquiry: Loft with a view"
    assert MESSAGE["message"] in mail.body
    assert "/homes/a/" in mail.body


def test_enquiry_without_an_agent_waits_for_the_sites_address(send, mailoutbox):
    send("b")
    send("a")
    tasks.mail_enquiries()
    assert "no contact address" in Enquiry.objects.get(mailed_at=None).error
    assert "no contact address" in enquiries.mail_problem()
    SiteIdentity.objects.create(contact_email="office@example.org")
    tasks.mail_enquiries()
    assert [mail.to for mail in mailoutbox] == [["agent@example.org"], ["office@example.org"]]


def test_enquiry_outlasts_a_broker_outage_no_mail_server_and_a_mail_outage(send, settings, monkeypatch, mailoutbox):
    def down(**options):
        raise OperationalError

    monkeypatch.setattr(tasks.mail_enquiries, "apply_async", down)
    assert "we have your message" in send().text

    settings.EMAIL_CONFIGURED = False
    enquiries.mail_waiting()
    assert "EMAIL_URL" in enquiries.mail_problem()

    settings.EMAIL_CONFIGURED, working = True, settings.EMAIL_BACKEND
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    with socket.socket() as never_listening, pytest.raises(ConnectionRefusedError):
        never_listening.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = never_listening.getsockname()
        enquiries.mail_waiting()
    assert "ConnectionRefusedError" in Enquiry.objects.get(mailed_at=None).error

    settings.EMAIL_BACKEND = working
    enquiries.mail_waiting()
    assert len(mailoutbox) == 1
    assert settings.CELERY_BEAT_SCHEDULE["enquiries"]["task"] == tasks.mail_enquiries.name


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"fax": "1"}, "looks automated"),
        ({"about": "made up"}, "load the page again"),
        ({"email": "a@example.org\nBcc: b@example.org"}, "valid email"),
        ({"message": "http://a.example http://b.example HTTPS://c.example"}, "2 links at most"),
    ],
)
def test_refusal_names_its_cause_and_keeps_what_was_typed(send, changes, cause):
    page = send(**changes).text
    assert cause in page
    assert 'value="A visitor"' in page
    assert not Enquiry.objects.exists()


def test_flood_from_one_address_is_cut_off(send, monkeypatch):
    monkeypatch.setattr(EnquiryForm, "per_hour", 2)
    pages = [send(message=f"Message {n}").text for n in range(3)]
    assert "try again in an hour" in pages[-1]
    assert Enquiry.objects.count() == 2


def test_enquiry_counts_as_an_event_only_with_consent(send, client):
    send()
    assert not Event.objects.exists()
    client.post("/consent/", {"answer": "yes"})
    send("b")
    assert Event.objects.get(type="enquiry").item == Listing.objects.get(key="b").pk


def test_a_double_click_that_reaches_two_processes_stores_one_enquiry(transactional_db, monkeypatch):
    create = Enquiry.objects.create

    def slowly(**values):
        time.sleep(0.2)
        return create(**values)

    def post(_):
        with closing(connection):
            return Client().post("/enquiries/", MESSAGE | {"about": about}).text

    monkeypatch.setattr(Enquiry.objects, "create", slowly)
    about = EnquiryForm.blank("A home").initial["about"]
    with ThreadPoolExecutor(2) as processes:
        assert all("we have your message" in page for page in processes.map(post, range(2)))
    assert Enquiry.objects.count() == 1
