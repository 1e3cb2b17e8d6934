"""/healthz, and getting over a restart of the database."""

import select

from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse


def healthz(request: HttpRequest) -> HttpResponse:
    """Only the database counts: pages and lists keep coming without the broker or a worker."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


def drop_dead_connection(**signal: object) -> None:
    """An idle connection has nothing to read unless the server hung up. Django's own check costs a round trip."""
    database = connection.connection
    if database is not None:
        poll = select.poll()
        if not database.closed:
            poll.register(database.fileno(), select.POLLIN)
        if database.closed or poll.poll(0):
            connection.close()
