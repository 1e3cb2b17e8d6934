"""Compares the database's migrations with this release's, without loading them."""

from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from hereabouts.embedded.folder import StartError

Migrations = set[tuple[str, str]]


def shipped_migrations() -> Migrations:
    return {
        (app.label, file.stem) for app in apps.get_app_configs() for file in Path(app.path).glob("migrations/[0-9]*.py")
    }


def applied_migrations() -> Migrations:
    return set(MigrationRecorder(connection).applied_migrations())


def prepare(*, upgrade: bool) -> None:
    """Set up an empty database. One from an older release is migrated only when `upgrade` is asked for."""
    shipped = shipped_migrations()
    if applied_migrations() == shipped:
        return
    with connection.cursor() as cursor:
        # Several commands or hosts may start at once.
        cursor.execute("SELECT pg_advisory_lock(hashtext('migrate'))")
        applied = applied_migrations()
        if unknown := applied - shipped:
            raise StartError(
                f"This data was written by a newer release (it has migration {'.'.join(max(unknown))}): "
                "install that release again, or restore an earlier backup in a new data folder."
            )
        if applied != shipped:
            if applied and not upgrade:
                raise StartError("This data is from an older release: back it up, then run `hereabouts migrate`.")
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        cursor.execute("SELECT pg_advisory_unlock(hashtext('migrate'))")
