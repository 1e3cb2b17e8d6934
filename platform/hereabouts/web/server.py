"""The WSGI application as `hereabouts web` gives it to granian."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.http import HttpResponse

from hereabouts import wsgi
from hereabouts.machine import claim_core
from hereabouts.web.balance import Balance

# The folder that one server's processes share, for more than their metrics.
SHARED = Path(os.environ["PROMETHEUS_MULTIPROC_DIR"])
balance = Balance(SHARED / "connections", settings.WEB_WORKERS)
core = claim_core(SHARED, settings.WEB_WORKERS)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    def start_last_response(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
        return start_response(status, [*headers, ("Connection", "close")], *error)

    crowded = balance.is_crowded(int(environ["SERVER_PORT"]))
    response: Iterable[bytes] = wsgi.application(environ, start_last_response if crowded else start_response)
    if not isinstance(response, HttpResponse):
        return response
    # granian sends a list in one piece. Anything else it streams, with a switch of threads for each step.
    response.close()
    return [response.content]
