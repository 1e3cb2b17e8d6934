"""Keeps the site's programs running until it is told to stop."""

import fcntl
import signal
import time
from collections.abc import Callable, Sequence

from django.conf import settings
from django.db import connection

from hereabouts import startup
from hereabouts.embedded.folder import StartError
from hereabouts.embedded.lease import Lease
from hereabouts.processes import Child, is_locked, stop_all
from hereabouts.programs import Web

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
PATIENCE_SECONDS = 10


class Supervisor:
    def __init__(self, programs: Sequence[Child]) -> None:
        self.programs = programs
        self.web = next((program for program in programs if isinstance(program, Web)), None)
        self.stopping = False

    def run(self, prepare: Callable[[], object], announce: Callable[[], object] = lambda: None) -> None:
        """`prepare` is called once the database answers, and `announce` once the site does."""
        self.on_stop_signal(exit_now)
        if self.web:
            self.web.refuse_busy_port()
        settings.DATA_FOLDER.create()
        with startup.servers() as leases:
            while not self.stopping:
                prepare()
                connection.close()
                self.serve(leases, announce)
                while self.is_restoring() and not self.stopping:
                    time.sleep(0.1)

    def serve(self, leases: list[Lease], announce: Callable[[], object]) -> None:
        """Returns when told to stop, or to make way for `restore`."""
        self.on_stop_signal(self.note_stop)
        with settings.DATA_FOLDER.lock("serving").open("a") as serving:
            try:
                if self.web:
                    self.start_web(self.web, leases)
                fcntl.flock(serving, fcntl.LOCK_SH)
                if not self.stopping:
                    announce()
                while not (self.stopping or self.is_restoring()):
                    keep_alive(*leases, *self.programs)
                    time.sleep(0.2)
            finally:
                stop_all(self.programs, PATIENCE_SECONDS)

    def start_web(self, web: Web, leases: list[Lease]) -> None:
        """Ahead of the other programs, which would compete with it for the processor."""
        web.keep_alive()
        while not (self.stopping or web.is_ready()):
            if web.short_lives:
                raise StartError("The web server did not start: its error is above.")
            keep_alive(*leases, web)
            time.sleep(0.05)

    def is_restoring(self) -> bool:
        return is_locked(settings.DATA_FOLDER.lock("restore"), exclusively=True)

    def note_stop(self, *details: object) -> None:
        self.stopping = True

    def on_stop_signal(self, handler: Callable[..., None]) -> None:
        for number in STOP_SIGNALS:
            # Under nohup the hang-up stays ignored.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, handler)


def keep_alive(*parts: Lease | Child) -> None:
    for part in parts:
        part.keep_alive()


def exit_now(*details: object) -> None:
    raise SystemExit(0)
