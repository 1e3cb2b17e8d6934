"""How much of the machine this process may use."""

import math
import os
from pathlib import Path


def container_limit(name: str) -> list[int]:
    """The numbers in a cgroup's limit file, or none where there is no limit."""
    file = Path("/sys/fs/cgroup") / name
    words = file.read_text().split() if file.exists() else ["max"]
    return [] if words[0] == "max" else [int(word) for word in words]


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = container_limit("cpu.max")
    return min(cores, math.ceil(quota[0] / quota[1])) if quota else cores


def memory_megabytes() -> int:
    return min([os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *container_limit("memory.max")]) // 2**20
