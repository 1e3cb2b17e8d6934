import json
import os
import re
import subprocess
from pathlib import Path

from foundation.api import errors

DOCS = Path(__file__).parents[2] / "docs"


def shortened(reply, shown):
    """The reply, cut down to what the page shows of it."""
    if isinstance(shown, dict):
        return {name: shortened(reply[name], inner) for name, inner in shown.items()}
    if isinstance(shown, list):
        return [shortened(*pair) for pair in zip(reply, shown, strict=True)]
    return "…" if shown == "…" and reply else reply


def test_quick_start_gives_the_replies_that_it_shows(live_server, transactional_db, agency):
    page = (DOCS / "api-quick-start.md").read_text()
    steps = re.findall(r"```sh\n(.*?)```\s*```json\n(.*?)```", page, re.DOTALL)
    assert len(steps) == page.count("curl ") == 7
    shell = {
        "PATH": os.environ["PATH"],
        "API": f"{live_server.url}/api/v1",
        "KEY": agency.headers["Authorization"].split()[1],
    }
    for command, shown in steps:
        reply = json.loads(subprocess.run(["sh", "-c", command], env=shell, capture_output=True, check=True).stdout)
        assert shortened(reply, json.loads(shown)) == json.loads(shown)
        if "recommendations/" in command:
            shell["LIST"] = reply["id"]


def test_conventions_list_every_error_code():
    listed = re.findall(r"^\| (\d{3}) \| `(\w+)` \|", (DOCS / "api.md").read_text(), re.MULTILINE)
    assert {int(status): code for status, code in listed} == errors.CODES


def test_reference_makes_a_call_under_the_content_security_policy(page, agency):
    agency.put("listings/a/", {"title": "A flat to find"})
    page.set_default_timeout(90_000)  # Swagger UI is slow to draw on a busy machine
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    assert "script-src 'self'" in page.goto("/api/docs/").headers["content-security-policy"]
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.get_by_label("auth-bearer-value").fill(agency.headers["Authorization"].split()[1])
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close", exact=True).click()
    page.get_by_text("Search listings").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.get_by_text("A flat to find").wait_for()
    assert all(url.startswith(("http://localhost", "data:", "blob:")) for url in requested)
