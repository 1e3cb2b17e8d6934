import json
import logging

import pytest
from django.urls import resolve
from hypothesis import given, settings
from hypothesis.strategies import ip_addresses, sampled_from

from hereabouts.logs import Formatter, scrub


@settings(derandomize=True)
@given(ip_addresses(), sampled_from(["from {}.", "[{}]:443", "'{}'", "ip={}, port 80", "{}: refused", "client:{}"]))
def test_no_address_reaches_the_log(address, sentence):
    if not (address.is_loopback or address.is_unspecified):
        assert scrub(sentence.format(address)) == sentence.format("[address]")


@pytest.mark.parametrize(
    "text", ["key hk_hunter2hunter2hunter2hunter2", "Bearer hunter2hunter2", "redis://:hunter2@broker:6379/0"]
)
def test_no_key_reaches_the_log(text):
    assert "hunter2" not in scrub(text)


def test_times_versions_and_casts_are_left_alone():
    text = "At 12:30:45 torch 2.13.0 on 127.0.0.1 failed at 'x'::date in Model::fit"
    assert scrub(text) == text


def test_entry_is_one_json_line_with_the_route_in_place_of_the_path(rf):
    request = rf.get("/admin/auth/user/secret-token/change/")
    request.resolver_match = resolve(request.path)
    error = ValueError("two\nlines")
    record = logging.makeLogRecord({"msg": f"Failed: {request.path}", "request": request})
    record.exc_info = (ValueError, error, None)
    line = Formatter("json").format(record)
    entry = json.loads(line)
    assert "\n" not in line and "secret-token" not in line
    assert (entry["view"], entry["exception"]) == ("admin:auth_user_change", "ValueError: two\nlines")
