"""The WSGI application as `hereabouts web` gives it to granian."""

from collections.abc import Iterable
from functools import cache
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.http import HttpResponse

from hereabouts import wsgi
from hereabouts.web.balance import Balance


@cache
def balance_on(port: str) -> Balance:
    return Balance(settings.HOME / "run" / f"connections-{port}", int(port), settings.WEB_WORKERS)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    def start_last_response(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
        return start_response(status, [*headers, ("Connection", "close")], *error)

    crowded = balance_on(environ["SERVER_PORT"]).is_crowded()
    response: Iterable[bytes] = wsgi.application(environ, start_last_response if crowded else start_response)
    if not isinstance(response, HttpResponse):
        return response
    # granian sends a list in one piece. Anything else it streams, with a switch of threads for each step.
    response.close()
    return [response.content]
