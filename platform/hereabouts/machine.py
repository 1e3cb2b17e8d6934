"""How much of the machine this process may use."""

import math
import os
from pathlib import Path
from typing import IO

from hereabouts.processes import try_lock


def container_limit(name: str) -> list[int]:
    """The numbers in a cgroup's limit file, or none where there is no limit."""
    file = Path("/sys/fs/cgroup") / name
    words = file.read_text().split() if file.exists() else ["max"]
    return [] if words[0] == "max" else [int(word) for word in words]


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = container_limit("cpu.max")
    return min(cores, math.ceil(quota[0] / quota[1])) if quota else cores


def claim_core(folder: Path, processes: int) -> IO[str] | None:
    """With one process for each core, keep this one and its later threads on a core, for as long as the claim is held.

    A process's threads take turns anyway, and hand over sooner on one core.
    """
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()
    if len(cores) == processes:
        for core in cores:
            if claim := try_lock(folder / f"core-{core}"):
                os.sched_setaffinity(0, {core})
                return claim
    return None


def memory_megabytes() -> int:
    return min([os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *container_limit("memory.max")]) // 2**20
