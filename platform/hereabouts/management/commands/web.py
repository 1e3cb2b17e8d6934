import os
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.core.management import BaseCommand

from hereabouts import programs, startup
from hereabouts.supervisor import Supervisor


def port(text: str) -> int:
    if not 0 < int(text) < 65536:
        raise ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


class Command(BaseCommand):
    help = "Run the web server alone."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.allow_abbrev = False
        parser.add_argument("--port", type=port, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        if not os.environ.get("HEREABOUTS_URL"):
            os.environ["HEREABOUTS_URL"] = f"http://127.0.0.1:{port}"
        self.url = os.environ["HEREABOUTS_URL"].rstrip("/")
        self.serve(programs.Web(host, port))

    def serve(self, web: programs.Web) -> None:
        Supervisor([web]).run(startup.open_site, self.announce)

    def announce(self) -> None:
        self.say(f"Hereabouts is running at {self.url}/ (Ctrl-C stops it)")

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
