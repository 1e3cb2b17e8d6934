"""The files in docker/ agree with the program. Building and running them needs a Docker engine."""

import json
import re
import tomllib

import pytest
import yaml
from django.core.management import get_commands, load_command_class


@pytest.fixture
def root(pytestconfig):
    return pytestconfig.rootpath


def test_every_container_runs_a_command_that_exists(root):
    services = yaml.safe_load((root / "docker/compose.yaml").read_text())["services"].values()
    commands = [service["command"] for service in services if "build" in service]
    commands.append(json.loads(re.search(r"^CMD (.*)", (root / "docker/Dockerfile").read_text(), re.MULTILINE)[1]))
    for name, *arguments in commands:
        load_command_class(get_commands()[name], name).create_parser("hereabouts", name).parse_args(arguments)
    assert {name for name, *_ in commands} == {"migrate", "web", "worker", "scheduler", "up"}


def test_image_gets_everything_that_the_wheel_needs(root):
    wheel = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    allowed = (root / "docker/Dockerfile.dockerignore").read_text().split()
    assert [
        path for path in [*wheel["packages"], *wheel["force-include"]] if f"!{path.split('/')[0]}" not in allowed
    ] == []
