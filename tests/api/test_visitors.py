import uuid

import pytest

from recommender.models import Event, ServedList


@pytest.fixture(autouse=True)
def homes(agency):
    agency.post("listings/", [{"id": id, "price": 1000} for id in "abc"])


def view(item, **more):
    return {"catalog": "listings", "visitor": "ann", "item": item} | more


def recommend(caller, **body):
    return caller.post("recommendations/", {"catalog": "listings", "visitor": "ann"} | body)


def test_event_changes_the_next_list(agency):
    assert agency.outcomes("events/", [view("a"), view("b", type="dismiss")]) == ["recorded"] * 2
    assert [result["id"] for result in recommend(agency)["results"]] == ["c"]


def test_event_sent_again_is_kept_once_and_ids_are_each_partners_own(agency, rival):
    batch = [view("a", id=1), view("a", id="1"), view("b"), view("b")]
    assert agency.outcomes("events/", batch) == ["recorded", "duplicate", "recorded", "recorded"]
    assert agency.outcomes("events/", batch[:1]) == ["duplicate"]
    recommend(agency, events=[{"item": "a", "id": "1"}])
    assert Event.objects.count() == 3
    assert rival.outcomes("events/", batch[:1]) == ["recorded"]


def test_bad_event_is_named_and_costs_no_other(agency):
    batch = [view("z", id="e1"), view("a", catalog="boats"), view("a", type="buy"), view("a", visitor="\0"), view("a")]
    reply = agency.post("events/", batch)
    assert reply["counts"] == {"recorded": 1, "duplicate": 0, "refused": 4}
    assert reply["results"][0]["id"] == "e1"
    assert [list(each["error"]["fields"]) for each in reply["results"][:4]] == [
        ["item"],
        ["catalog"],
        ["type"],
        ["visitor"],
    ]


def test_event_is_attributed_only_to_a_list_of_the_partners_that_held_its_item(agency, rival):
    own, theirs = recommend(agency, limit=1), recommend(rival)
    shown = own["results"][0]["id"]
    clicks = [(shown, own["id"]), (min(set("abc") - {shown}), own["id"]), (shown, theirs["id"]), (shown, uuid.uuid4())]
    results = agency.post("events/", [view(item, list=id) for item, id in clicks])["results"]
    assert [each["attributed"] for each in results] == [True, False, False, False]
    recommend(agency, events=[{"item": item, "list": id} for item, id in clicks])
    stored = Event.objects.order_by("id").values_list("served_list", flat=True)
    assert list(stored) == [uuid.UUID(own["id"]), None, None, None] * 2


def test_batch_takes_one_query_for_each_catalog(agency, django_assert_max_num_queries):
    agency.post("events/", [])
    with django_assert_max_num_queries(1):
        assert agency.post("events/", [view("a", id=number) for number in range(1000)])["counts"]["recorded"] == 1000


def test_export_has_the_partners_ids_oldest_first_and_no_position(agency):
    context = {"device": "phone", "latitude": 45.7, "longitude": 4.8}
    name = "shop/ann"
    agency.post(
        "events/", [view("b", visitor=name), view("a", visitor=name, time="2024-03-01T10:00+01:00", context=context)]
    )
    first, second = agency.get(f"visitors/{name}/")["events"]
    assert first == {
        "catalog": "listings",
        "item": "a",
        "type": "view",
        "time": "2024-03-01T09:00:00Z",
        "context": {"device": "phone"},
        "list": None,
    }
    assert second["item"] == "b"


def test_erasure_forgets_one_visitor_of_one_partner(agency, rival):
    for partner in (agency, rival):
        partner.post("events/", [view("a"), view("a", visitor="bob")])
    served = recommend(agency)
    assert [each["id"] for each in agency.get("visitors/ann/")["other"]["servedlist"]] == [served["id"]]
    agency.delete("visitors/ann/")
    assert agency.get("visitors/ann/") == {"visitor": "ann", "events": [], "other": {}}
    assert ServedList.objects.get(id=served["id"]).visitor is None
    assert len(recommend(agency)["results"]) == Event.objects.count() == 3
