"""make bench: every ratio is of two timings from this one run. ARGS="sweeps knn" picks benchmarks."""

import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

from joblib import cpu_count

from wsd_core.errors import WsdError

names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
print(f"{platform.platform(terse=True)}, {platform.machine()}, {cpu_count()} CPUs, Python {platform.python_version()}")
os.environ.setdefault("WSD_CACHE", (cache := tempfile.TemporaryDirectory()).name)
for name in names:
    print(f"\n{name}", flush=True)
    try:
        for job, peer, peer_seconds, our_seconds, goal, note in importlib.import_module(
            f"{__package__}.bench_{name}"
        ).run():
            ratio = peer_seconds / our_seconds
            verdict = "" if goal is None else f" (goal {goal:,g}x: {'met' if ratio >= goal else 'MISSED'})"
            print(f"  {job}: {our_seconds:,.3f} s; {peer}: {peer_seconds:,.3f} s; {ratio:,.2f}x{verdict}", flush=True)
            if note:
                print(f"    {note}", flush=True)
    except WsdError as error:
        print(f"  not run: {error}")
