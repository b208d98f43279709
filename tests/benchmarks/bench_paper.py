"""The whole of `wsd paper`, against a warm sweep of one of its grids. Both start and stop their own Ray."""

import tempfile
from itertools import count
from pathlib import Path

from tests.benchmarks.timing import Comparison, run_wsd, seconds

TIMES_ALLOWED = 6


def run():
    with tempfile.TemporaryDirectory() as scratch:
        # A new folder each time, so that no result is reused.
        folders = (Path(scratch, str(number)) for number in count())

        def sweep():
            run_wsd("sweep", "p1800", "--tune", "s2ls:n", "--test", "s3ls:n", "--out", next(folders))

        # The median leaves out a first run that had to analyse text and compile.
        sweep_seconds = seconds(sweep)
        paper_seconds = seconds(lambda: run_wsd("paper", "--out", next(folders)), repeats=1)
    yield Comparison(
        "wsd paper",
        f"{TIMES_ALLOWED} warm p1800 runs",
        TIMES_ALLOWED * sweep_seconds,
        paper_seconds,
        goal=1,
        note=f"{paper_seconds / sweep_seconds:.1f} times one run",
    )
