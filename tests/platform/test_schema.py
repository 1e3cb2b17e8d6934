import re

import pytest
from django.core.management import call_command
from django.db import connection

from benchmarks.sites import Site
from foundation.models import Partner
from hereabouts import schema, startup
from hereabouts.embedded.folder import StartError
from hereabouts.models import Demo, Installation

pytestmark = pytest.mark.django_db

FROM_THE_FUTURE = """
from django.db.migrations.recorder import MigrationRecorder
MigrationRecorder.Migration.objects.create(app="listings", name="0999_later")
"""


def test_models_have_their_migrations():
    call_command("makemigrations", check=True, dry_run=True)


def test_folder_or_backup_from_a_newer_release_is_refused_with_the_step_to_take(tmp_path):
    site = Site(tmp_path / "site")
    site.python(FROM_THE_FUTURE)
    site.run("backup", tmp_path / "backup")
    for command in (["up", "--port", site.port], ["migrate"], ["train"], ["restore", tmp_path / "backup"]):
        done = site.attempt(*command)
        assert done.returncode == 1, command
        assert re.fullmatch(r".*newer release.*listings.0999_later.*: install that release, or .*\n", done.stderr)


def test_data_from_an_older_release_is_migrated_only_on_request():
    call_command("migrate", "sessions", "zero", verbosity=0)
    with pytest.raises(StartError, match="hereabouts migrate"):
        schema.prepare(upgrade=False)
    schema.prepare(upgrade=True)
    assert "django_session" in connection.introspection.table_names()


@pytest.mark.parametrize(("stored", "asked_for_demo"), [(Demo.FILLED, False), ("", True)])
def test_demo_and_real_site_refuse_each_others_database(settings, stored, asked_for_demo):
    Installation.objects.update_or_create(id=1, defaults={"demo": stored})
    settings.DEMO = asked_for_demo
    with pytest.raises(StartError, match="demo"):
        startup.open_site()


def test_demo_that_was_stopped_halfway_starts_afresh(settings, monkeypatch):
    settings.DEMO = True
    monkeypatch.setattr("hereabouts.demo.populate", lambda: Partner.objects.create(name="second attempt"))
    Partner.objects.create(name="first attempt")
    startup.fill_demo(Installation.objects.update_or_create(id=1, defaults={"demo": Demo.FILLING})[0])
    assert [partner.name for partner in Partner.objects.all()] == ["second attempt"]
    assert Installation.objects.get().demo == Demo.FILLED
