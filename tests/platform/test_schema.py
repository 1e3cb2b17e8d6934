import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from foundation.models import Partner
from hereabouts import schema, startup
from hereabouts.embedded.folder import StartError
from hereabouts.models import Demo, Installation

pytestmark = pytest.mark.django_db


def test_models_have_their_migrations():
    call_command("makemigrations", check=True, dry_run=True)


def test_data_from_a_newer_release_is_refused():
    MigrationRecorder(connection).record_applied("listings", "0999_from_the_future")
    with pytest.raises(StartError, match=r"newer release.*listings.0999_from_the_future"):
        schema.prepare(upgrade=True)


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
