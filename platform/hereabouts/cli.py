"""`hereabouts` and `manage.py`: Django's commands, with the database running and set up for those that need it."""

import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError

from hereabouts.embedded.folder import StartError

NEED_NO_DATABASE = {"check", "compilemessages", "diffsettings", "findstatic", "makemessages", "spectacular"}
START_SERVERS_THEMSELVES = {"up", "web", "worker", "scheduler"}
TAKE_ANY_SCHEMA = {"backup", "restore", "dbshell", "makemigrations", "migrate", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "hereabouts.settings"
    # numpy's matrices here are small, and its idle threads would spin against torch's and LightGBM's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        run(sys.argv)
    except (ImproperlyConfigured, StartError) as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database failed: {str(error).splitlines()[0]}")
    except KeyboardInterrupt:
        sys.exit(130)


def run(arguments: list[str]) -> None:
    command = arguments[1] if len(arguments) > 1 else "help"
    if command in ("version", "--version"):
        print(version("hereabouts"))
        return
    if command == "up" and "--demo" in arguments:
        os.environ["HEREABOUTS_DEMO"] = "on"
    django.setup()
    on_its_own = NEED_NO_DATABASE | START_SERVERS_THEMSELVES
    if command not in get_commands() or command in on_its_own or {"-h", "--help"} & set(arguments):
        execute_from_command_line(arguments)
    else:
        run_with_database(command, arguments)


def run_with_database(command: str, arguments: list[str]) -> None:
    from hereabouts import schema, startup

    with startup.servers():
        if command == "migrate":
            schema.refuse_newer(schema.applied_migrations())
        if command not in TAKE_ANY_SCHEMA:
            startup.open_site()
            # Django's checks import every view, which would double the time that a short command takes.
            if load_command_class(get_commands()[command], command).requires_system_checks:
                arguments = [*arguments[:2], "--skip-checks", *arguments[2:]]
        execute_from_command_line(arguments)
