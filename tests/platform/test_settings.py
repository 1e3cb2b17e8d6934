import json
import subprocess
import sys

import pytest

from benchmarks.sites import Site


def settings_under(site, *names):
    code = f"import json, hereabouts.settings as s; print(json.dumps([getattr(s, n) for n in {names}], default=str))"
    done = subprocess.run([sys.executable, "-c", code], env=site.environment, capture_output=True, check=True)
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://me:hunter2@host/db"),
        ("DATABASE_URL", "postgres://me:hunter2@host:port/db"),
        ("REDIS_URL", "localhost:6379"),
        ("EMAIL_URL", "mail.example.org"),
        ("HEREABOUTS_URL", "homes.example.org"),
        ("HEREABOUTS_WEATHER", "sunny"),
        ("HEREABOUTS_ASK_CONSENT", "of"),
        ("HEREABOUTS_RETENTION_DAYS", "0"),
        ("HEREABOUTS_TIME_ZONE", "Paris"),
        ("HEREABOUTS_TILES", "off"),
        ("SECRET_KEY", "changeme"),
    ],
)
def test_wrong_setting_names_itself_in_one_line(tmp_path, name, value):
    done = Site(tmp_path / "site", **{name: value}).attempt("up")
    assert done.returncode == 1
    assert done.stderr.startswith(f"{name} must be ") and done.stderr.count("\n") == 1
    assert "hunter2" not in done.stderr


def test_defaults_are_safe_and_reading_them_writes_nothing(tmp_path):
    site = Site(tmp_path / "site")
    assert settings_under(site, "DEBUG", "ASK_CONSENT", "WEATHER", "EMAIL_CONFIGURED") == [False, True, "off", False]
    assert not site.home.exists()


def test_demo_ignores_the_real_sites_servers(tmp_path):
    outside = {"DATABASE_URL": "postgres://db/real", "REDIS_URL": "redis://broker", "EMAIL_URL": "smtp://mail"}
    site = Site(tmp_path / "site", HEREABOUTS_DEMO="on", **outside)
    home, embedded, mail = settings_under(site, "HOME", "EMBEDDED_SERVERS", "EMAIL_CONFIGURED")
    assert (home, embedded, mail) == (str(site.home / "demo"), ["postgres", "valkey"], False)
