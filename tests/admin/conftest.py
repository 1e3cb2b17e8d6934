from html.parser import HTMLParser

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client
from django.utils.datastructures import MultiValueDict

from listings.models import Listing


class FormValues(HTMLParser):
    """What a browser would send for a page's main form, were nothing changed."""

    def __init__(self, html):
        super().__init__()
        self.values, self.inside, self.select, self.textarea = MultiValueDict(), False, None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.inside = given.get("id", "").endswith(("_form", "changelist-form"))
        elif not self.inside:
            return
        elif tag == "input" and "name" in given and given.get("type") not in ("file", "submit"):
            if given.get("type") != "checkbox":
                self.values.appendlist(given["name"], given.get("value") or "")
            elif "checked" in given:
                self.values.appendlist(given["name"], given.get("value", "on"))
        elif tag == "select":
            self.select = given["name"]
            self.values.appendlist(self.select, "")
        elif tag == "option" and self.select and "selected" in given:
            self.values.setlistdefault(self.select)[-1] = given["value"]
        elif tag == "textarea":
            self.textarea = given["name"]
            self.values[self.textarea] = ""

    def handle_data(self, text):
        if self.textarea:
            self.values[self.textarea] = text.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.select = self.textarea = None


class Operator(Client):
    def submit(self, address, changes=None, *, refused=False):
        """Open a form, change some of its values and save it."""
        values = dict(FormValues(self.get(address).text).values.lists())
        reply = self.post(address, values | {"_save": ""} | (changes or {}))
        assert reply.status_code == (200 if refused else 302), reply.context and reply.context.get("errors")
        return reply

    def act(self, address, action, records, **values):
        return self.post(address, {"action": action, "_selected_action": [each.pk for each in records]} | values)


def signed_in(user):
    client = Operator()
    client.force_login(user)
    return client


@pytest.fixture
def operator(admin_user):
    return signed_in(admin_user)


@pytest.fixture
def staff(db):
    def make(group, email=""):
        user = User.objects.create_user(email or group, email, is_staff=True)
        user.groups.add(Group.objects.get(name=group))
        return signed_in(user)

    return make


@pytest.fixture
def homes(db):
    """Sixty flats in three quarters of one town; every third is to rent."""
    return Listing.objects.bulk_create(
        Listing(
            key=f"h{number}",
            title=f"Flat {number}",
            offer="sale" if number % 3 else "rent",
            price=100_000 + 1000 * number,
            currency="EUR",
            area=30 + number,
            city="Lyon",
            neighbourhood=["Hill", "Harbour", "Old town"][number // 20],
            property_type=["Loft", "Studio", "Duplex"][number // 20],
            latitude=45.7 + number // 20 * 0.02 + number * 0.0001,
            longitude=4.8,
        )
        for number in range(60)
    )
