"""Child processes that come back when they die and never outlive their parent."""

import fcntl
import logging
import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

logger = logging.getLogger(__name__)

SHORT_LIFE_SECONDS = 10


def try_lock(path: Path, mode: int = fcntl.LOCK_EX) -> IO[str] | None:
    """An open file holding the lock, or None if it is taken. The kernel frees it however its holder ends."""
    file = path.open("a")
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def is_locked(path: Path, *, exclusively: bool = False) -> bool:
    """Asking takes the lock for an instant. Those who ask about an exclusive one never mislead each other."""
    lock = try_lock(path, fcntl.LOCK_SH if exclusively else fcntl.LOCK_EX)
    if lock:
        lock.close()
    return lock is None


def wait_for(condition: Callable[[], object], *, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


class Child:
    """A program in a process group of its own, so that whatever it started ends with it."""

    stop_signal = signal.SIGTERM
    orphan_signal = signal.SIGKILL

    def __init__(self, name: str, command: Sequence[str | Path]) -> None:
        self.name = name
        self.command = command
        self.process: subprocess.Popen[bytes] | None = None
        self.started = self.next_start = 0.0
        self.short_lives = 0

    def start(self, **options: Any) -> None:
        self.process = subprocess.Popen(self.command, stdin=subprocess.DEVNULL, process_group=0, **options)
        self.started = time.monotonic()
        # Nothing is ever written to this pipe: `read` returns when this process ends, even by kill -9.
        watch = f"trap '' INT TERM; read _; kill -s {self.orphan_signal.name.removeprefix('SIG')} 0"
        self.watcher = subprocess.Popen(["/bin/sh", "-c", watch], stdin=subprocess.PIPE, process_group=self.process.pid)

    def keep_alive(self) -> None:
        """Start the program if it is not running, pausing longer each time it fails to stay up."""
        now = time.monotonic()
        if self.process and self.process.poll() is not None:
            logger.warning("%s ended with status %d; starting it again", self.name, self.process.returncode)
            self.short_lives = self.short_lives + 1 if now - self.started < SHORT_LIFE_SECONDS else 0
            self.next_start = now + min(0.1 * self.short_lives**2, 10)
            self.kill()
        if not self.process and now >= self.next_start:
            self.start()

    def kill(self) -> None:
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.watcher.communicate()
            self.process = None


def stop_all(children: Sequence[Child], patience: float) -> None:
    """Ask every child to stop, and kill those still running after `patience` seconds."""
    running = [(child, child.process) for child in children if child.process]
    for child, process in running:
        process.send_signal(child.stop_signal)
    deadline = time.monotonic() + patience
    for child, process in running:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
        child.kill()
