from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from foundation.models import Partner
from listings.models import Listing
from recommender.models import Event
from recommender.visitors import visitor_id


@pytest.fixture
def log(load, write, capsys):
    load("id,title\na,A\nb,B\nc,C\n")

    def log(text, *options):
        call_command("import_events", write(text), "--catalog=listings", *options)
        return capsys.readouterr().out

    return log


def items():
    keys = dict(Listing.objects.values_list("pk", "key"))
    return "".join(keys[item] for item in Event.objects.order_by("time", "id").values_list("item", flat=True))


def test_equal_times_keep_the_order_of_the_file(log):
    log("visitor,item,time\n" + "".join(f"v,{item},2020-01-01\n" for item in "cabca"))
    assert items() == "cabca"


def test_a_log_imported_again_adds_only_its_new_rows(log):
    rows = "visitor,item,time\nv,a,2020-01-01\nv,a,2020-01-01\nv,b,2999-01-01\n"
    log(rows)
    assert "1 created, 0 updated, 3 unchanged" in log(rows + "v,a,2020-01-01\n")
    assert items() == "aaab"


def test_a_future_time_becomes_now(log):
    log("visitor,item,time\nv,a,2999-01-01\n")
    assert Event.objects.get().time <= timezone.now()


def test_type_context_and_partner_are_stored_and_other_columns_are_not(log):
    log("User ID,item_id,timestamp,type,weather,device,ip\nv,a,1577836800000,Saved,fog,phone,x\n", "--partner=app")
    event = Event.objects.get()
    assert event.visitor == visitor_id("v", Partner.objects.get(name="app").pk)
    assert (event.type, event.context, event.time) == ("save", {"device": "phone"}, datetime(2020, 1, 1, tzinfo=UTC))


@pytest.mark.parametrize(
    ("referrer", "kept"),
    [
        ("https://search.example.org/?q=my+name", "search.example.org"),
        ("HTTPS://me:secret@WWW.example.org:8443/", "example.org"),
        ("www.example.org/search?q=my+name", "example.org"),
        ("android-app://org.example.mail/inbox", "org.example.mail"),
        pytest.param("https://example.org/?click=" + "x" * 300, "example.org", id="long"),
        ("/homes/?q=my+street", None),
        ("Spring newsletter", "Spring newsletter"),
    ],
)
def test_a_referrer_is_kept_as_its_host(log, referrer, kept):
    log(f"visitor,item,time,referrer\nv,a,2020-01-01,{referrer}\n")
    assert Event.objects.get().context == (kept and {"referrer": kept})


def test_bad_rows_are_reported_by_line(log):
    said = log("visitor,item,time\nv,a,2020-01-01\nv,z,2020-01-01\n,a,2020-01-01\nv,a,soon\n")
    assert "Line 3, refused: item: 'z' is not in the catalog" in said
    assert "Line 4, refused: visitor: is missing" in said
    assert "Line 5, refused: time: 'soon' is not a date" in said
    assert Event.objects.get().visitor == visitor_id("v", None)


def test_a_dry_run_or_a_failure_leaves_no_event_and_no_partner(log):
    assert "1 created" in log("visitor,item,time\nv,a,2020-01-01\n", "--dry-run", "--partner=app")
    with pytest.raises(CommandError, match="--dates"):
        log("visitor,item,time\nv,a,2020-01-01\nv,a,01/02/2020\n", "--partner=app")
    assert not Event.objects.exists()
    assert not Partner.objects.exists()
