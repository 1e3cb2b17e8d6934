"""The site's long-running programs, and the command line of each."""

import http.client
import os
import shutil
import socket
import sys
import time
from typing import Any

from django.conf import settings

from hereabouts.embedded.folder import StartError
from hereabouts.processes import Child

# -P keeps the working directory off the import path.
PYTHON = [sys.executable, "-P", "-m"]
CELERY = [*PYTHON, "celery", "--app=hereabouts.celery", "--quiet", "--skip-checks"]
# Thread pools in numeric libraries only fight each other here. Training sets its own in the process it starts.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# Each queue has a worker of its own, so that mail never waits for a training run.
QUEUE_THREADS = {"default": 4, "training": 1}


class Program(Child):
    def start(self, **options: Any) -> None:
        super().start(env=os.environ | ONE_THREAD | options.pop("env", {}), **options)


class Web(Program):
    def __init__(self, host: str, port: int) -> None:
        self.host, self.port = host, port
        command = [*PYTHON, "granian", "hereabouts.web.server:application", "--interface=wsgi", "--http=1"]
        command += [f"--host={host}", f"--port={port}", "--no-ws", "--log-level=error"]
        command += [f"--workers={settings.WEB_WORKERS}", f"--blocking-threads={settings.WEB_THREADS}"]
        # A thread that is retired takes its database connection and prepared statements with it.
        command += ["--blocking-threads-idle-timeout=600", "--respawn-failed-workers", "--workers-kill-timeout=8"]
        super().__init__("web", command)

    def start(self, **options: Any) -> None:
        counters = settings.HOME / "run" / f"metrics-{self.port}"
        shutil.rmtree(counters, ignore_errors=True)
        counters.mkdir()
        super().start(env={"PROMETHEUS_MULTIPROC_DIR": str(counters)}, **options)

    def refuse_busy_port(self) -> None:
        """granian shares its port with any other granian, so it cannot be left to find out."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        # A server that was just killed needs a moment to let go.
        for attempts_left in reversed(range(10)):
            try:
                socket.create_server((self.host, self.port), family=family).close()
                return
            except OSError as error:
                if not attempts_left:
                    cause = str(error.strerror).partition(" (")[0]
                    raise StartError(f"Cannot use port {self.port} on {self.host} ({cause}): try --port.") from None
                time.sleep(0.1)

    def is_ready(self) -> bool:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        client = http.client.HTTPConnection(host, self.port, timeout=2)
        try:
            client.request("GET", "/healthz")
            return client.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
        finally:
            client.close()


def worker(queue: str) -> Program:
    # Unlike the prefork pool's processes, threads may start processes of their own.
    options = [f"--queues={queue}", "--pool=threads", f"--concurrency={QUEUE_THREADS[queue]}", f"--hostname={queue}@%h"]
    options += ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    return Program(f"{queue} worker", [*CELERY, "worker", *options])


def scheduler() -> Program:
    return Program("scheduler", [*CELERY, "beat", f"--schedule={settings.HOME / 'run' / 'schedule'}"])
