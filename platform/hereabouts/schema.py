"""Compares the database's migrations with this release's, without the cost of loading them."""

from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from foundation.jobs import turn
from hereabouts.embedded.folder import StartError

Migrations = set[tuple[str, str]]

# Drops what the site made and leaves extensions, which its database user may not be allowed to create again.
DROP_EVERYTHING = """
DO $$ DECLARE doomed record; BEGIN
    FOR doomed IN
        SELECT (pg_identify_object(classid, objid, 0)).* FROM pg_depend AS own
        WHERE refobjid = 'public'::regnamespace AND classid IN ('pg_class'::regclass, 'pg_proc'::regclass)
        AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (own.classid, own.objid, 'e'))
        ORDER BY type DESC
    LOOP
        EXECUTE format('DROP %s IF EXISTS %s CASCADE', doomed.type, doomed.identity);
    END LOOP;
END $$;
"""


def shipped_migrations() -> Migrations:
    return {
        (app.label, file.stem) for app in apps.get_app_configs() for file in Path(app.path).glob("migrations/[0-9]*.py")
    }


def applied_migrations() -> Migrations:
    return set(MigrationRecorder(connection).applied_migrations())


def refuse_newer(applied: Migrations) -> None:
    if unknown := applied - shipped_migrations():
        raise StartError(
            f"This data was written by a newer release (it has the migration {'.'.join(max(unknown))}): "
            "install that release, or restore an earlier backup in a new data folder."
        )


def prepare(*, upgrade: bool) -> None:
    """Set up an empty database. One from an older release is migrated only when `upgrade` is asked for."""
    shipped = shipped_migrations()
    if applied_migrations() == shipped:
        return
    with turn("migrate"):
        applied = applied_migrations()
        refuse_newer(applied)
        if applied and applied != shipped and not upgrade:
            raise StartError(
                "This data is from an older release: run `hereabouts backup FILE`, then `hereabouts migrate`."
            )
        if applied != shipped:
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
