"""The files in docker/ agree with the program. Building and running them needs a Docker engine."""

import json
import re
import tomllib
from urllib.parse import urlsplit

import pytest
import yaml
from django.core.management import get_commands, load_command_class

from hereabouts import environment, programs


@pytest.fixture
def root(pytestconfig):
    return pytestconfig.rootpath


@pytest.fixture
def services(root):
    return yaml.safe_load((root / "docker/compose.yaml").read_text())["services"]


def test_every_container_runs_a_command_that_exists(root, services):
    commands = [service["command"] for service in services.values() if "build" in service]
    commands.append(json.loads(re.search(r"^CMD (.*)", (root / "docker/Dockerfile").read_text(), re.MULTILINE)[1]))
    for name, *arguments in commands:
        load_command_class(get_commands()[name], name).create_parser("hereabouts", name).parse_args(arguments)
    assert {name for name, *_ in commands} == {"migrate", "web", "worker", "scheduler", "up"}


def test_every_queue_has_a_worker_without_a_profile(services):
    commands = [service["command"] for service in services.values() if "profiles" not in service]
    assert {command[-1] for command in commands if command[0] == "worker"} == set(programs.QUEUE_THREADS)


def test_programs_are_pointed_at_the_database_and_broker_containers(services, monkeypatch):
    for name, value in services["web"]["environment"].items():
        monkeypatch.setenv(name, value)
    database, server = environment.database("DATABASE_URL"), services["postgres"]["environment"]
    assert "pgvector" in services[database["HOST"]]["image"]
    assert database["USER"] == database["NAME"] == server["POSTGRES_USER"]
    assert services["web"]["environment"]["PGPASSWORD"] == server["POSTGRES_PASSWORD"]
    assert "valkey" in services[urlsplit(environment.redis_url("REDIS_URL")).hostname]["image"]


def test_image_runs_as_the_user_who_owns_its_data_volume(root):
    image = (root / "docker/Dockerfile").read_text().rpartition("\nFROM ")[2]
    uid, user = re.search(r"useradd --uid ([1-9]\d*) .*?(\w+) \\\n", image).groups()
    folder = re.search(r"HEREABOUTS_HOME=(\S+)", image)[1]
    assert re.findall(r"^USER (.*)", image, re.MULTILINE) == [uid]
    assert re.search(rf"install -d -o {user} .* {folder}\n.*^VOLUME {folder}$", image, re.MULTILINE | re.DOTALL)


def test_image_gets_everything_that_the_wheel_needs(root):
    wheel = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    allowed = (root / "docker/Dockerfile.dockerignore").read_text().split()
    assert [
        path for path in [*wheel["packages"], *wheel["force-include"]] if f"!{path.split('/')[0]}" not in allowed
    ] == []
