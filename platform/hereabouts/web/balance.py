"""Spread kept-alive connections evenly over the web processes.

The kernel hands each new connection to a process by chance, and there it stays. A proxy's eight are often split five
to three, or worse, and the five wait longer. So a process with more than its share closes one after answering on it,
and the client connects again.
"""

import os
import socket
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

SLOTS = 1024
LOOK_EVERY, IDLE_AFTER = 0.1, 1.0  # seconds
TIME_SPENT_LOOKING = 0.01


class Balance:
    def __init__(self, file: Path, processes: int) -> None:
        self.processes, self.next_look = processes, 0.0
        with file.open("a+b") as shared:
            shared.truncate(SLOTS * 16)
            self.times, self.counts = np.memmap(shared, np.float64, "r+", shape=(2, SLOTS)).view(np.ndarray)

    def is_crowded(self, port: int) -> bool:
        """Whether to close the connection in hand. Between looks, it is false."""
        now = time.monotonic()
        if now < self.next_look or self.processes == 1:
            return False
        self.next_look = now + LOOK_EVERY
        started, slot, own = time.thread_time(), os.getpid() % SLOTS, connections_to(port)
        self.times[slot], self.counts[slot] = now, own
        crowded = bool(own >= self.counts[abs(now - self.times) < IDLE_AFTER].sum() / self.processes + 1)
        self.next_look = now + max(0 if crowded else LOOK_EVERY, (time.thread_time() - started) / TIME_SPENT_LOOKING)
        return crowded


def connections_to(port: int) -> int:
    """How many this process has accepted and still holds. WSGI does not tell, so its descriptors are asked."""
    count = 0
    for descriptor in Path("/dev/fd").iterdir():
        with suppress(OSError):  # not a socket, the listening one, or closed by now
            borrowed = socket.socket(fileno=int(descriptor.name))
            try:
                count += borrowed.getsockname()[1:2] == (port,) and bool(borrowed.getpeername())
            finally:
                borrowed.detach()
    return count
