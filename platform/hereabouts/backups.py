"""A backup is one pg_dump archive: rows, photos, models and the secret key are all in the database."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection
from psycopg.conninfo import make_conninfo

from foundation.models import Record
from hereabouts import schema, startup
from hereabouts.embedded.servers import postgres_program
from hereabouts.models import Installation
from hereabouts.processes import is_locked, wait_for
from recommender.models import VisitorData


class BackupError(Exception):
    pass


def back_up(file: Path) -> None:
    """The dump is one consistent snapshot, so the site may be running. `file` appears only once it is whole."""
    if not schema.applied_migrations():
        raise BackupError(f"There is no site in {settings.HOME} to back up: check HEREABOUTS_HOME and DATABASE_URL.")
    command, environment = client("pg_dump")
    if file.exists() and not file.is_file():
        raise BackupError(f"{file} is not a file: give the name of the file to write.")
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".backup-") as scratch:
        partial = Path(scratch) / "partial"
        partial.touch(mode=0o600)
        output_of([*command, "--format=custom", "--compress=1", f"--file={partial}"], environment)
        partial.replace(file)


def restore(file: Path, *, replace: bool = False) -> None:
    """All or nothing: it is one transaction."""
    inspect(file)
    with site_paused():
        if not replace and holds_data():
            raise BackupError("This site already holds data. Restore into a new one, or add --replace to discard it.")
        load(file)
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
        startup.open_site(upgrade=True)


def inspect(file: Path) -> None:
    with file.open("rb") as archive:
        installation = archive.read(5) == b"PGDMP" and rows_in(file, Installation._meta.db_table)
    if not installation:
        raise BackupError(f"{file} is not a backup of a Hereabouts site.")
    if bool(installation[0]["demo"]) != settings.DEMO:
        raise BackupError("Demo and real data never mix: a backup of the demo restores only with HEREABOUTS_DEMO=on.")
    schema.refuse_newer({(row["app"], row["name"]) for row in rows_in(file, "django_migrations")})


def rows_in(file: Path, table: str) -> list[dict[str, str]]:
    """The rows of a small table, read from the archive's COPY statement."""
    script = output_of([postgres_program("pg_restore"), "--data-only", f"--table={table}", "--file=-", file.resolve()])
    header, _, body = script.partition(f"COPY public.{table} (")[2].partition(") FROM stdin;\n")
    lines = body.partition("\\.\n")[0].splitlines()
    return [dict(zip(header.split(", "), line.split("\t"), strict=True)) for line in lines]


def holds_data() -> bool:
    tables = connection.introspection.table_names()
    models = [model for model in apps.get_models() if issubclass(model, Record | VisitorData)]
    return any(model._base_manager.exists() for model in models if model._meta.db_table in tables)


@contextmanager
def site_paused() -> Iterator[None]:
    """Programs run from this data folder stop for the block and start afresh, as they hold the old data in memory."""
    folder = settings.DATA_FOLDER
    folder.create()
    with folder.lock("restore").open("a") as lock:
        was_serving = is_locked(folder.lock("serving"))
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            wait_for(lambda: not is_locked(folder.lock("serving")), seconds=30)
            if not wait_for(lambda: not other_connections(), seconds=5):
                raise BackupError("Something else is using the database. Stop the site on every other host first.")
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)
            if was_serving:
                wait_for(lambda: is_locked(folder.lock("serving")), seconds=60)


def other_connections() -> int:
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user
               AND backend_type = 'client backend' AND pid <> pg_backend_pid()"""
        )
        return int(cursor.fetchone()[0])


def load(file: Path) -> None:
    read: list[str | Path] = [
        postgres_program("pg_restore"),
        "--no-owner",
        "--no-privileges",
        "--no-comments",
        "--file=-",
        file.resolve(),
    ]
    write, environment = client("psql")
    write += ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=on", f"--output={os.devnull}"]
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(read, stdout=subprocess.PIPE, stderr=errors) as reader,
        subprocess.Popen(write, stdin=subprocess.PIPE, stderr=errors, env=environment, bufsize=0) as writer,
    ):
        assert reader.stdout and writer.stdin
        with suppress(BrokenPipeError):
            writer.stdin.write(f"BEGIN; SET client_min_messages = error; {schema.DROP_EVERYTHING}".encode())
            # Servers before PostgreSQL 17 lack this setting, which comes in the script's first lines.
            writer.stdin.write(reader.stdout.read(4096).replace(b"SET transaction_timeout = 0;", b""))
            shutil.copyfileobj(reader.stdout, writer.stdin)
            # psql cannot tell an archive that was cut short from a whole one.
            if reader.wait() == 0:
                writer.stdin.write(b"COMMIT;")
        writer.stdin.close()
        reader.stdout.close()
        if writer.wait() or reader.wait():
            errors.seek(0)
            raise BackupError(f"Nothing was restored. {errors.readline().strip()}")


def client(name: str) -> tuple[list[str | Path], dict[str, str]]:
    """The command and environment that connect one of PostgreSQL's programs to the site's database."""
    connection.ensure_connection()
    database = connection.connection
    # The embedded programs are built without TLS.
    program = (database.pgconn.ssl_in_use and shutil.which(name)) or postgres_program(name)
    options = {key: value for key, value in connection.get_connection_params().items() if isinstance(value, str | int)}
    password = str(options.pop("password", "")) or os.environ.get("PGPASSWORD", "")
    return [program, "--no-password", f"--dbname={make_conninfo('', **options)}"], os.environ | {"PGPASSWORD": password}


def output_of(command: list[str | Path], environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise BackupError(" ".join(done.stderr.split()))
    return done.stdout
