import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.urls import reverse

from listings.models import Enquiry, Listing

LISTINGS, ENQUIRIES = "/admin/listings/listing/", "/admin/listings/enquiry/"


@pytest.fixture
def listings(db):
    """The agent's own, a colleague's and nobody's, each with an enquiry."""
    made = {}
    for title, address in [("Mine", "North@Example.com"), ("Secret", "south@example.com"), ("Secret too", "")]:
        made[title] = listing = Listing.objects.create(key=title, title=f"{title} flat", agent_email=address)
        Enquiry.objects.create(listing=listing, subject=listing.title, name=title, agent_email=address)
    return made


@pytest.fixture
def agent(staff, listings):
    return staff("Agents", "north@example.com")


@pytest.mark.parametrize(
    "address",
    [
        "/admin/",
        LISTINGS,
        LISTINGS + "?q=flat",
        ENQUIRIES,
        ENQUIRIES + "?q=flat",
        "/admin/autocomplete/?app_label=listings&model_name=enquiry&field_name=listing&term=flat",
    ],
)
def test_an_agent_sees_only_their_own(agent, operator, address):
    page = agent.get(address).text
    assert "Mine flat" in page and "Secret" not in page
    assert "Secret" in operator.get(address).text


def test_no_page_of_any_model_shows_an_agent_a_colleagues_record(agent, listings):
    theirs = {listings["Secret"].pk, Enquiry.objects.get(name="Secret").pk}
    for model in admin.site._registry:
        start = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        pages = ["", "add/", *(f"{pk}/{page}/" for pk in theirs for page in ("change", "history", "delete"))]
        for page in pages:
            assert "Secret" not in agent.get(start + page).text, start + page


def test_an_agent_cannot_change_export_or_give_away_listings(agent, listings):
    agent.post(f"{LISTINGS}{listings['Secret'].pk}/change/", {"title": "Taken", "offer": "sale", "status": "live"})
    agent.submit(f"{LISTINGS}{listings['Mine'].pk}/change/", {"agent_email": "south@example.com"})
    for action in ("withdraw", "assign", "delete_selected"):
        agent.act(LISTINGS, action, listings.values(), confirmed="yes", select_across="1", agent_email="a@example.com")
    assert list(Listing.objects.order_by("pk").values_list("title", "status", "agent_email")) == [
        ("Mine flat", "withdrawn", "North@Example.com"),
        ("Secret flat", "live", "south@example.com"),
        ("Secret too flat", "live", ""),
    ]
    exported = agent.act(LISTINGS, "export_csv", listings.values()).getvalue().decode()
    assert "Mine flat" in exported and "Secret" not in exported


def test_what_an_agent_adds_is_theirs(agent):
    agent.submit(LISTINGS + "add/", {"title": "New", "key": "feed:9", "agent_email": "south@example.com"})
    added = Listing.objects.get(title="New")
    assert added.agent_email == "north@example.com" and added.key != "feed:9"


def test_an_agent_without_an_address_does_not_get_the_unassigned_listings(staff, listings):
    nameless = staff("Agents")
    assert "Secret" not in nameless.get(LISTINGS).text + nameless.get(ENQUIRIES).text
    assert nameless.get(LISTINGS + "add/").status_code == 403


def test_an_editor_sees_every_listing_and_no_accounts(staff, listings):
    editor = staff("Editors")
    assert "Secret flat" in editor.get(LISTINGS).text
    assert editor.get("/admin/auth/user/").status_code == 403


def test_a_new_agent_can_sign_in_at_once(operator, client, listings):
    group = operator.get("/admin/auth/user/add/").context["adminform"].form.fields["groups"].queryset.get(name="Agents")
    password = "a long enough password"
    values = {"username": "north", "email": "north@example.com", "password1": password, "password2": password}
    operator.submit("/admin/auth/user/add/", values | {"groups": group.pk})
    client.post("/admin/login/", {"username": "north", "password": password})
    assert "Mine flat" in client.get(LISTINGS).text
    assert not User.objects.get(username="north").is_superuser
