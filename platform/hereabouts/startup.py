"""What stands between a command's start and a database that it can use."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection

from foundation.jobs import turn
from hereabouts import schema
from hereabouts.embedded.folder import StartError
from hereabouts.embedded.lease import Lease, running
from hereabouts.models import Demo, Installation

OPERATORS_KEY = os.environ.get("SECRET_KEY", "").strip()


@contextmanager
def servers() -> Iterator[list[Lease]]:
    with running(settings.DATA_FOLDER, settings.EMBEDDED_SERVERS) as leases:
        try:
            yield leases
        finally:
            connection.close()


def open_site(*, upgrade: bool = False) -> Installation:
    """Check that the database is this site's and up to date, and take its secret key."""
    schema.prepare(upgrade=upgrade)
    installation, _ = Installation.objects.get_or_create(id=1, defaults={"demo": Demo.EMPTY if settings.DEMO else ""})
    if installation.demo and not settings.DEMO:
        raise StartError(
            "This is the demo's data: start it with `up --demo`, or set HEREABOUTS_HOME to another folder."
        )
    if settings.DEMO and not installation.demo:
        raise StartError(f"{settings.HOME} holds a real site, so the demo cannot use it: set HEREABOUTS_HOME.")
    # Through the environment it reaches every process that this one starts.
    settings.SECRET_KEY = os.environ["SECRET_KEY"] = OPERATORS_KEY or installation.secret_key
    return installation


def create_first_admin() -> str | None:
    """Returns the new user's password, or None if the site has an administrator already."""
    with turn("first admin"):
        if User.objects.filter(is_superuser=True).exists() or User.objects.filter(username="admin").exists():
            return None
        password = secrets.token_urlsafe(12)
        User.objects.create_superuser("admin", password=password)
        return password


def fill_demo(installation: Installation) -> None:
    from hereabouts.demo import populate

    # An earlier attempt was stopped halfway.
    if installation.demo == Demo.FILLING:
        with connection.cursor() as cursor:
            cursor.execute(schema.DROP_EVERYTHING)
        open_site()
    Installation.objects.update(demo=Demo.FILLING)
    populate()
    Installation.objects.update(demo=Demo.FILLED)
