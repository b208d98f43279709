"""What every benchmark shares. A benchmark is a module bench_*.py whose run() yields Comparisons."""

import subprocess
import sys
import time
from typing import NamedTuple


class Comparison(NamedTuple):
    job: str
    peer: str
    peer_seconds: float
    our_seconds: float
    goal: float | None = None
    """The least ratio of the peer's time to ours that we aim for."""
    note: str = ""


def seconds(job, repeats=3):
    """The median wall time of job()."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return sorted(times)[len(times) // 2]


def wsd_argv(*arguments):
    return [sys.executable, "-m", "wsd", *map(str, arguments)]


def run_wsd(*arguments, env=None):
    done = subprocess.run(wsd_argv(*arguments), env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout
