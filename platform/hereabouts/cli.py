"""`hereabouts` and `manage.py`: Django's commands, with the database running and set up for those that need it."""

import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import OperationalError, connections

from hereabouts.embedded.folder import StartError

NEED_NO_DATABASE = {"check", "compilemessages", "diffsettings", "findstatic", "makemessages", "spectacular"}
HANDLE_MIGRATIONS = {"makemigrations", "migrate", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "hereabouts.settings"
    try:
        run(sys.argv)
    except (ImproperlyConfigured, StartError) as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database does not answer: {str(error).splitlines()[0]}")
    except KeyboardInterrupt:
        sys.exit(130)


def run(arguments: list[str]) -> None:
    django.setup()
    command = arguments[1] if len(arguments) > 1 else "help"
    if command not in get_commands() or command in NEED_NO_DATABASE or {"-h", "--help"} & set(arguments):
        execute_from_command_line(arguments)
        return

    from hereabouts import schema
    from hereabouts.embedded.lease import running

    with running(settings.DATA_FOLDER, settings.EMBEDDED_SERVERS):
        try:
            if command not in HANDLE_MIGRATIONS:
                schema.prepare(upgrade=command == "up")
            execute_from_command_line(arguments)
        finally:
            connections.close_all()
