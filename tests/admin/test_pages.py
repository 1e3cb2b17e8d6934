"""Every page of every registered model, so a new one is covered without a word here unless it needs a sample row."""

from random import Random

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from foundation.imports.pipeline import import_file
from foundation.models import ApiKey, Attribute, ImportRun, Partner, SiteIdentity, Source
from hereabouts.demo import homes as generated
from hereabouts.demo import load
from listings.imports import SALES
from listings.models import Enquiry, Listing, PriceSettings, Sale
from recommender.models import Scenario, TrainingRun
from recommender.rollups import roll_up
from recommender.serving import Ask, recommend
from tourism.models import Place, RelevanceEdit


def add_rows(start, count):
    for number in range(start, start + count):
        where = {"key": f"k{number}", "latitude": 48.86, "longitude": 2.35, "attributes": {f"a{number}": 1}}
        listing = Listing.objects.create(price=500_000, currency="EUR", area=50, photos=["/a.jpg"], **where)
        Enquiry.objects.create(listing=listing, name="A visitor", subject="A flat")
        Sale.objects.create(price=500_000, currency="EUR", sold_at=timezone.localdate(), **where)
        Place.objects.create(name="Zoo", categories=["zoo"], **where)
        Attribute.objects.create(catalog="listings", name=f"a{number}")
        TrainingRun.objects.create(subject="listings", state="done", finished_at=timezone.now())
        scenario = Scenario.objects.create(catalog="listings", slug=f"s{number}", title="Own")
        scenario.pins.create(key=listing.key)
        scenario.boosts.create(filters={"offer": "sale"})
        recommend(Ask("listings", scenario.slug))
    roll_up()


@pytest.fixture
def one_of_everything(admin_user):
    add_rows(0, 1)
    load(lambda path, report: import_file(SALES, path, report), generated.sales(Random(0), timezone.now(), 300))
    PriceSettings.objects.create(method="linear")
    call_command("train", "prices")
    SiteIdentity.objects.create()
    ApiKey.objects.create(partner=Partner.objects.create(name="Portal"))
    ImportRun.objects.create(catalog="listings", source=Source.objects.create(catalog="listings", name="feed"))
    RelevanceEdit.objects.create(user=admin_user, changes=[])


def test_every_page_opens_for_an_administrator_and_for_a_reader(one_of_everything, operator, staff):
    Group.objects.create(name="Readers").permissions.set(Permission.objects.filter(codename__regex="^(view|all)_"))
    reader, request = staff("Readers"), operator.get("/admin/").wsgi_request
    for model, pages in admin.site._registry.items():
        row = pages.get_queryset(request).last()
        assert row, f"Add a {model.__name__} to one_of_everything."
        views = {"changelist": [], "change": [row.pk], "history": [row.pk]}
        views |= {"add": []} if pages.has_add_permission(request) else {}
        views |= {"delete": [row.pk]} if pages.has_delete_permission(request, row) else {}
        for view, arguments in views.items():
            name = f"{model._meta.app_label}_{model._meta.model_name}_{view}"
            if name in {url.name for url in pages.get_urls()}:
                address = reverse(f"admin:{name}", args=arguments) + "?q=a" * (view == "changelist")
                assert operator.get(address, follow=True).status_code == 200, address
                assert reader.get(address, follow=True).status_code in (200, 403, 404), address


def test_the_sidebar_leads_to_every_model_and_each_link_opens_on_an_empty_site(operator):
    groups = operator.get("/admin/").context["sidebar_navigation"]
    links = {item["link"] for group in groups for item in group["items"]}
    for model in admin.site._registry:
        assert reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist") in links
    for link in links:
        assert operator.get(link, follow=True).status_code == 200, link


def test_an_empty_list_offers_only_what_can_be_done(operator):
    assert "/sale/add/" in operator.get("/admin/listings/sale/").text.partition("Nothing here yet")[2]
    estimates = operator.get("/admin/listings/listingestimate/").text
    assert "Nothing here yet" in estimates and "/add/" not in estimates
    assert "Clear the search" in operator.get("/admin/listings/sale/?q=castle").text


QUERIES = {
    "": 11,
    "listings/listing/": 4,
    "listings/listing/{listing}/change/": 4,
    "listings/enquiry/": 4,
    "listings/sale/": 4,
    "tourism/place/": 4,
    "foundation/attribute/": 7,
    "recommender/scenario/": 6,
    "recommender/scenario/{scenario}/change/": 16,
    "recommender/scenario/inspector/?scenario={scenario}": 6,
    "recommender/trainingrun/": 8,
}


def test_query_counts_are_pinned_and_do_not_grow_with_the_rows(operator):
    def count(page):
        address = "/admin/" + page.format(
            listing=Listing.objects.first().pk, scenario=Scenario.objects.get(slug="s0").pk
        )
        operator.get(address)
        with CaptureQueriesContext(connection) as queries:
            assert operator.get(address).status_code == 200
        return len(queries)

    for start, more in [(0, 1), (1, 5)]:
        add_rows(start, more)
        assert {page: count(page) for page in QUERIES} == QUERIES
