"""The whole sweep command against the plain way on the same cores."""

import gc
import os
import random
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from multiprocessing import get_context

import numpy as np
import psutil
from joblib import cpu_count

from sweep.evaluation import evaluate
from sweep.spec.experiment import load_experiment
from tests import plain_hyperlex as plain
from tests.benchmarks.timing import Comparison, run_wsd, seconds, wsd_argv
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.garbage import RARE_COLLECTIONS

SAMPLED = 5
NAMES = [f"p{number}" for number in range(1, 8)]


@cache
def plain_inputs():
    return plain.inputs(load_corpus("s2ls:n"))


def plain_seconds(setting):
    # As in the product's own processes.
    gc.set_threshold(RARE_COLLECTIONS)
    words = plain_inputs().values()
    return seconds(lambda: [plain.counts(word, {name: setting[name] for name in NAMES}) for word in words], repeats=1)


def plain_estimate(name):
    """Five seeded settings for each p1 and p2, timed with every core busy, and scaled by the grid."""
    grid, draw = load_experiment(name).settings, random.Random(0)
    branches = grid.branches(["p1", "p2"], np.arange(len(grid)))
    sample = [grid.setting(draw.choice(rows)) for rows in branches for _ in range(SAMPLED)]
    with ProcessPoolExecutor(cpu_count(), get_context("spawn")) as pool:
        times = np.reshape(list(pool.map(plain_seconds, sample)), (-1, SAMPLED))
    total = times.mean(axis=1) @ [len(rows) for rows in branches]
    return total / cpu_count()


def sweep_seconds(name, *options, env=None, repeats=3):
    with tempfile.TemporaryDirectory() as folder:
        return seconds(lambda: run_wsd("sweep", name, "--out", f"{folder}/run", "--fresh", *options, env=env), repeats)


def peak_gib(name):
    """Of all the command's processes together, in a run of its own, since sampling takes time."""
    peak = 0
    with tempfile.TemporaryDirectory() as folder:
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        command = psutil.Popen(wsd_argv("sweep", name, "--out", f"{folder}/run"), **quiet)
        while command.poll() is None:
            with suppress(psutil.Error):
                sizes = [process.memory_full_info() for process in (command, *command.children(recursive=True))]
                peak = max(peak, sum(getattr(size, "pss", size.rss) for size in sizes))
            time.sleep(0.1)
    assert command.returncode == 0
    return peak / 2**30


def run():
    corpus = load_corpus("s2ls:n")
    sweep_seconds("p180", repeats=1)
    peer = f"the plain way on {cpu_count()} cores, scaled from {SAMPLED} settings per p1 and p2"
    for name, goal in (("p1800", 130), ("p6700", 400), ("p1m", 10_000)):
        estimate, warm = plain_estimate(name), sweep_seconds(name, repeats=1 if name == "p1m" else 3)
        yield Comparison(f"{name} on Ray", peer, estimate, warm, goal, f"peak memory {peak_gib(name):.2f} GiB")
        if name == "p1800":
            yield Comparison("p1800 with --workers 0", peer, estimate, sweep_seconds(name, "--workers", 0), 250)
            with tempfile.TemporaryDirectory() as empty:
                cold = sweep_seconds(name, env=os.environ | {"WSD_CACHE": empty, "NUMBA_CACHE_DIR": empty}, repeats=1)
            yield Comparison("p1800 with nothing cached or compiled", "a warm run", warm, cold, 0.25)

    grid = load_experiment("p1800").settings
    settings = [grid.setting(row) for row in random.Random(0).sample(range(len(grid)), 10)]
    evaluate(corpus)
    ours = seconds(lambda: [evaluate(corpus, setting=setting) for setting in settings])
    yield Comparison(
        "10 settings, each by its own evaluate()", "the plain way", sum(map(plain_seconds, settings)), ours, 10
    )
