"""A command's hold on the embedded servers: the first to need one starts it, and the last to leave stops it."""

import fcntl
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import psycopg

from hereabouts.embedded.folder import DataFolder, StartError
from hereabouts.embedded.servers import POSTGRES_MAJOR
from hereabouts.processes import is_locked, try_lock


class Lease:
    def __init__(self, folder: DataFolder, name: str) -> None:
        self.folder, self.name = folder, name
        self.keeper: subprocess.Popen[bytes] | None = None
        self.hold = folder.lock(f"{name}-users").open("a")
        fcntl.flock(self.hold, fcntl.LOCK_SH)

    def keep_alive(self) -> None:
        if self.keeper and self.keeper.poll() is None:
            return
        if lock := try_lock(self.folder.lock(f"{self.name}-keeper")):
            # -P: a folder named like a package in the working directory must not be imported.
            command = [sys.executable, "-P", "-m", "hereabouts.embedded.keeper", str(self.folder.path), self.name]
            with lock, self.folder.log(self.name).open("a") as log:
                self.keeper = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=[lock.fileno()],
                    start_new_session=True,
                )

    def wait_until_ready(self) -> None:
        answers = postgres_answers if self.name == "postgres" else valkey_answers
        while not answers(self.folder):
            if self.keeper and self.keeper.poll():
                raise StartError(self.folder.log(self.name).read_text(errors="replace").splitlines()[-1])
            self.keep_alive()
            time.sleep(0.02)

    def release(self) -> None:
        self.hold.close()
        while self.is_stopping():
            time.sleep(0.01)
        if self.keeper:
            self.keeper.poll()

    def is_stopping(self) -> bool:
        users = self.folder.lock(f"{self.name}-users")
        # Users share that lock, while a keeper that is stopping has it to itself.
        in_use = is_locked(users) and not is_locked(users, exclusively=True)
        return not in_use and is_locked(self.folder.lock(f"{self.name}-keeper"), exclusively=True)


@contextmanager
def running(folder: DataFolder, names: Sequence[str]) -> Iterator[list[Lease]]:
    """The named servers answer throughout the block."""
    if names:
        folder.create()
    if "postgres" in names:
        refuse_other_major(folder)
    with ExitStack() as stack:
        leases = []
        for name in names:
            leases.append(lease := Lease(folder, name))
            stack.callback(lease.release)
            lease.keep_alive()
        for lease in leases:
            lease.wait_until_ready()
        yield leases


def refuse_other_major(folder: DataFolder) -> None:
    stamp = folder.path / "postgres" / "PG_VERSION"
    if stamp.exists() and (major := stamp.read_text().strip()) != POSTGRES_MAJOR:
        raise StartError(
            f"{folder.path} was written by PostgreSQL {major} and this release runs {POSTGRES_MAJOR}: run "
            "`hereabouts backup FILE` with the release that wrote it, then `hereabouts restore FILE` in a new folder."
        )


def postgres_answers(folder: DataFolder) -> bool:
    address = f"host={folder.sockets} port=5432 user=postgres dbname=postgres"
    return psycopg.pq.PGconn.ping(address.encode()) == psycopg.pq.Ping.OK


def valkey_answers(folder: DataFolder) -> bool:
    with socket.socket(socket.AF_UNIX) as client:
        try:
            client.connect(str(folder.valkey_socket))
            client.sendall(b"PING\r\n")
            return client.recv(16).startswith(b"+PONG")
        except OSError:
            return False
