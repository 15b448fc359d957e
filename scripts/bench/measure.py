"""Times a command as a whole tree of processes. Chromium leaves orphans, which a subreaper collects too."""

import ctypes
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0
    mib: float = 0  # the peak of the processes' proportional set sizes together; only if it was sampled


def descendants(pid: int) -> Iterator[int]:
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in map(int, listing.read_text().split()):
            yield child
            yield from descendants(child)


def memory_now() -> float:
    try:
        lines = [line for pid in descendants(os.getpid()) for line in open(f"/proc/{pid}/smaps_rollup")]
    except OSError:  # a process ended meanwhile
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def measure(command: list[str], env: dict[str, str], sample_memory: bool = False) -> Cost:
    """Sampling memory slows the command, so its times then mean nothing."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    log, cost, start = tempfile.TemporaryFile("w+"), Cost(), time.perf_counter()
    process = subprocess.Popen(command, env={**os.environ, **env}, stdout=subprocess.DEVNULL, stderr=log)
    while True:
        try:
            pid, status, usage = os.wait4(-1, os.WNOHANG if sample_memory else 0)
        except ChildProcessError:
            break
        if not pid:
            cost.mib = max(cost.mib, memory_now())
            time.sleep(0.005)
            continue
        cost.cpu += usage.ru_utime + usage.ru_stime
        if pid == process.pid:
            cost.wall, process.returncode = time.perf_counter() - start, status
    if process.returncode:
        log.seek(0)
        raise SystemExit(f"{log.read()}bench: this failed: {' '.join(command)}")
    return cost
