"""A run that is cut short, however it happens, ends with the tables of one that was not."""

import random
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import wsd
from sweep.store.folder import open_run

SYSTEM = """
import time

def slow(contexts, k=2, shift=0, seed=0):
    with open("calls.log", "a") as log:
        log.write(".")
    time.sleep(0.005)
    return [(len(context.text) + shift + seed) // 7 % k for context in contexts]
"""
HEAD = 'system = "slow:slow"\ntune = "nine.jsonl"\ntest = ["sample-test", "nine.jsonl"]\nseeds = [0, 1]\n'
SPACE = "k = {low = 2, high = 7}\nshift = {low = 0, high = 4, when = {k = [2, 3, 4]}}"
COMMAND = [sys.executable, "-m", "wsd", "sweep", "slow.toml", "--out", "cut"]


def calls():
    return Path("calls.log").stat().st_size


def write_experiment(space):
    table = wsd.corpus_frame("sample-tune")
    wsd.export_corpus(table.assign(word=table.word + (table.index % 3).astype(str)), "nine.jsonl")
    Path("slow.py").write_text(SYSTEM)
    Path("slow.toml").write_text(f"{HEAD}{space}\n{SPACE}")


def interrupt(number, after_calls, workers):
    target = calls() + after_calls
    with subprocess.Popen([*COMMAND, "--workers", str(workers)], stderr=subprocess.PIPE, text=True) as process:
        while calls() < target and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(number)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode != 0
    assert not Path("cut/run.json").exists()


@pytest.mark.parametrize("space", ["[grid]", "race = true\ntrials = 40\n[search]"], ids=["grid", "raced search"])
def test_after_signals(wsd_command, assert_same_tables, space):
    write_experiment(space)
    wsd_command("sweep", "slow.toml", "--out", "whole", "--workers", 0)
    draw = random.Random(0)
    interrupt(signal.SIGKILL, draw.randint(100, 110), workers=0)
    for number, workers in [
        (signal.SIGKILL, 2),
        (signal.SIGINT, 0),
        (signal.SIGTERM, 0),
        (signal.SIGKILL, 0),
    ]:
        interrupt(number, draw.randint(5, 12), workers)
    wsd_command("sweep", "slow.toml", "--out", "cut", "--workers", 0)
    assert_same_tables("cut", "whole")
    assert open_run("cut").info["computed"] <= open_run("whole").info["computed"] - 30
    assert not Path("archive").exists()


@pytest.mark.parametrize("most_bytes", [10_000, 60_000], ids=["checkpoint", "study"])
def test_after_a_write_fails(wsd_command, assert_same_tables, most_bytes):
    arguments = ["sweep", "p180", "--tune", "sample-tune", "--test", "sample-test", "--workers", "0", "--out"]
    wsd_command(*arguments, "whole")
    done = subprocess.run(
        [sys.executable, "-m", "wsd", *arguments, "cut"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("error: ")
    assert "cut/" in done.stderr.splitlines()[-1]
    wsd_command(*arguments, "cut")
    assert_same_tables("cut", "whole")
    assert open_run("cut").info["computed"] == (0 if most_bytes > 10_000 else 540)
    assert not list(Path("cut").glob(".*"))


def test_a_sigterm_that_is_swallowed_still_ends_the_command():
    Path("deaf.py").write_text(
        "import signal, time\n"
        "try:\n    signal.raise_signal(signal.SIGTERM)\nexcept BaseException:\n    pass\n"
        "time.sleep(20)\n"
    )
    command = [sys.executable, "-m", "wsd", "evaluate", "sample-test", "--system", "deaf:system"]
    assert subprocess.run(command).returncode == 128 + signal.SIGTERM
