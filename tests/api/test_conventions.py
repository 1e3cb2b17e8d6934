import orjson
import pytest
from django.core.cache import cache
from hypothesis import given, settings
from hypothesis import strategies as st

from foundation.api import access
from foundation.api.formats import MAX_BATCH, MAX_DEPTH, MAX_MEGABYTES, too_deep
from hereabouts.cache import ResilientCache, stand_in
from listings.models import Listing

ASK = {"catalog": "listings"}


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 1_800_000_015  # a quarter past a minute

        def time(self):
            return self.now

    monkeypatch.setattr(access, "time", clock := Clock())
    return clock


@pytest.mark.parametrize(
    ("request_", "status", "code", "cause"),
    [
        (("POST", "recommendations/", b'{"catalog": '), 400, "invalid", "not valid JSON"),
        (("POST", "recommendations/", b'{"catalog": "caf\xe9"}'), 400, "invalid", "UTF-8"),
        (("POST", "recommendations/", [ASK]), 400, "invalid", "JSON object"),
        (("POST", "recommendations/", b"[" * 100_000), 400, "invalid", "JSON"),
        (("POST", "listings/", b"[" * (MAX_DEPTH + 1) + b"]" * (MAX_DEPTH + 1)), 400, "invalid", "10 deep"),
        (("POST", "listings/", {"id": "a"}), 400, "invalid", "list"),
        (("POST", "listings/", [{"id": "a"}] * (MAX_BATCH + 1)), 400, "invalid", "at most 1000"),
        (("POST", "events/", [{}] * (MAX_BATCH + 1)), 400, "invalid", "at most 1000"),
        (("GET", "listings/?" + "q=a&" * 6000), 400, "invalid", "too many parameters"),
        (("GET", "listings"), 404, "not_found", "slash"),
        (("GET", "listings/a%00b/"), 404, "not_found", "No such endpoint"),
        (("GET", "listings/none/"), 404, "not_found", "No listing"),
        (("GET", "recommendations/"), 405, "method_not_allowed", "GET"),
        (("POST", "listings/", b" " * (MAX_MEGABYTES * 2**20 + 1)), 413, "too_large", "8 MB"),
        (("POST", "recommendations/", b"a=b", "application/x-www-form-urlencoded"), 415, "not_json", "Content-Type"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_failure_has_one_shape(agency, request_, status, code, cause):
    reply = agency.send(*request_)
    error = reply.json()
    assert (reply.status_code, error["code"], error["fields"]) == (status, code, {})
    assert cause in error["detail"]
    assert not Listing.objects.exists()


def test_error_names_each_wrong_field_by_its_path(agency):
    error = agency.post("recommendations/", ASK | {"history": [{"item": "a"}, {}], "limit": 0, "limt": 1}, 400)
    assert set(error["fields"]) == {"history.1.item", "limit", "limt"}
    assert "limt: Unknown field." in error["detail"]
    assert set(agency.post("recommendations/", ASK | {"filters": {"pool": 1}}, 400)["fields"]) == {"filters.pool"}


def test_chunked_body_is_refused_rather_than_read_as_empty(agency):
    agency.put("listings/a/", {"title": "Kept"})
    assert agency.send("PUT", "listings/a/", HTTP_TRANSFER_ENCODING="chunked").status_code == 411
    assert agency.send("PUT", "listings/a/").status_code == 400
    assert agency.get("listings/a/")["title"] == "Kept"


def test_crash_is_logged_and_answered_in_the_same_shape(agency, monkeypatch, caplog):
    monkeypatch.setattr("recommender.api.recommend", lambda ask: {}["an inner detail"])
    agency.client.raise_request_exception = False
    error = agency.post("recommendations/", ASK, 500)
    assert (error["code"], error["fields"]) == ("server_error", {})
    assert "inner detail" not in str(error)
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [KeyError]


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.lists(st.booleans(), max_size=2 * MAX_DEPTH), st.text('[]{}"\\'))
def test_nesting_counts_containers_and_not_brackets_in_text(kinds, value):
    for is_list in kinds:
        value = [0, value] if is_list else {"a": [] if isinstance(value, list) else 0, "b": value}
    assert too_deep(orjson.loads(orjson.dumps(value))) == (len(kinds) > MAX_DEPTH)


def test_key_over_its_limit_waits_for_the_next_minute(caller, clock):
    limited, other = caller(requests_per_minute=2), caller(requests_per_minute=2)
    replies = [limited.send("GET", "listings/") for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert (replies[2]["Retry-After"], replies[2].json()["code"]) == ("45", "rate_limited")
    other.get("listings/")
    clock.now += 45
    limited.get("listings/")


def test_count_is_kept_in_valkey_and_unlimited_keys_keep_none(caller, agency, clock):
    limited = caller(requests_per_minute=5)
    stand_in.clear()
    for _ in range(2):
        limited.get("listings/")
        agency.get("listings/")
    stand_in.clear()
    assert [cache.get(f"rate:{each.key.pk}:{clock.now // 60}") for each in (limited, agency)] == [2, None]


def test_high_limit_is_reported_in_steps_and_counts_other_processes(caller, clock):
    busy = caller(requests_per_minute=4000)
    cache.set(counter := f"rate:{busy.key.pk}:{clock.now // 60}", 3994)
    assert [busy.send("GET", "ontology/").status_code for _ in range(7)] == [200] * 6 + [429]
    assert cache.get(counter) == 3998


def test_lists_keep_coming_and_limits_hold_while_valkey_is_down(caller, clock, monkeypatch, tmp_path):
    monkeypatch.setattr(access, "cache", ResilientCache(f"unix://{tmp_path}/gone.sock", {}))
    stand_in.clear()
    limited = caller(requests_per_minute=2)
    assert [limited.send("POST", "recommendations/", ASK).status_code for _ in range(3)] == [200, 200, 429]
