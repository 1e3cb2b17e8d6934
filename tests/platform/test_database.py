import subprocess
import sys

from django.db import connection


def test_commits_are_durable(db):
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('fsync'), current_setting('synchronous_commit')")
        assert cursor.fetchone() == ("on", "on")


def test_processes_started_by_a_test_use_the_test_database(db):
    code = "from django.db import connection as c; c.ensure_connection(); print(c.connection.info.dbname)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == connection.settings_dict["NAME"]
