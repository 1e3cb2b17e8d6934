"""A throw-away site driven through its commands and HTTP, for benchmarks and for tests of the whole."""

import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil
import psycopg
import requests

from hereabouts.embedded.folder import DataFolder

T = TypeVar("T")

COMMAND = shlex.split(os.environ.get("HEREABOUTS_COMMAND", "")) or [str(Path(sys.executable).with_name("hereabouts"))]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def eventually(condition: Callable[[], T | None], seconds: float = 120) -> T:
    """The condition's first true value. A server that is not there yet counts as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.RequestException, psycopg.OperationalError):
            if value := condition():
                return value
        time.sleep(0.05)
    raise TimeoutError(f"{condition.__qualname__} did not come true in {seconds} s")


class Site:
    def __init__(self, home: Path, command: Sequence[str] = COMMAND, **settings: str) -> None:
        self.home, self.command, self.port = home, command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = home.with_name(f"{home.name}.log")
        foreign = ("HEREABOUTS_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "SECRET_KEY")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        self.environment |= {"HEREABOUTS_HOME": str(home), "HEREABOUTS_TILES": ""} | settings

    def attempt(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*self.command, *map(str, arguments)], env=self.environment, capture_output=True, text=True
        )

    def run(self, *arguments: object) -> str:
        done = self.attempt(*arguments)
        if done.returncode:
            raise RuntimeError(f"{arguments[0]} exited {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def python(self, code: str) -> str:
        return self.run("shell", "--verbosity=0", "--command", code).strip()

    def api_key(self) -> str:
        """A new key, with every scope and no rate limit."""
        return self.run("create_api_key", "benchmark", "--unlimited").split()[-1]

    @contextmanager
    def running(self, command: str = "up", *options: str) -> Iterator[subprocess.Popen[bytes]]:
        """Run a long-lived command for the block. One that serves pages is ready when the block starts."""
        serves = command in ("up", "web")
        arguments = [*self.command, command, *options, *(["--port", str(self.port)] if serves else [])]
        with self.log.open("a") as log:
            process = subprocess.Popen(arguments, env=self.environment, stdout=log, stderr=log)
        try:
            eventually(lambda: not serves or process.poll() is not None or self.is_healthy(), seconds=600)
            if process.poll() is not None:
                raise RuntimeError(self.log.read_text())
            yield process
        finally:
            process.terminate()
            process.wait(120)

    def get(self, path: str, **options: Any) -> requests.Response:
        return requests.get(self.url + path, timeout=60, **options)

    def call(self, method: str, path: str, key: str, body: object = None) -> requests.Response:
        headers = {"Authorization": f"Bearer {key}"}
        return requests.request(method, f"{self.url}/api/v1/{path}", json=body, headers=headers, timeout=60)

    def is_healthy(self) -> bool:
        return self.get("/healthz").status_code == 200

    def sql(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        """Only while a command keeps the database running."""
        embedded = f"host={DataFolder(self.home.resolve()).sockets} user=postgres"
        with psycopg.connect(self.environment.get("DATABASE_URL", embedded), autocommit=True) as database:
            cursor = database.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else []


def programs_under(parent: subprocess.Popen[bytes], word: str) -> list[psutil.Process]:
    """The processes that `parent` started, directly or not, whose command line holds `word`."""
    found = []
    for process in psutil.Process(parent.pid).children(recursive=True):
        with suppress(psutil.Error):
            if word in " ".join(process.cmdline()):
                found.append(process)
    return found


def kill(parent: subprocess.Popen[bytes], word: str) -> list[psutil.Process]:
    victims = eventually(lambda: programs_under(parent, word))
    for victim in victims:
        with suppress(psutil.NoSuchProcess):
            victim.send_signal(signal.SIGKILL)
    return victims


def have_ended(processes: list[psutil.Process]) -> bool:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def contents(site: Site) -> dict[str, Any]:
    """A digest of each table's rows, and the definition of each index."""
    tables = [name for (name,) in site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]
    digest = "SELECT '{0}', count(*) || ' ' || coalesce(sum(hashtextextended(t::text, 0)), 0) FROM \"{0}\" t"
    indexes = "SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'public'"
    return dict(site.sql(" UNION ALL ".join([*map(digest.format, tables), indexes])))
