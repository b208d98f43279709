import json
import os
import pty
import subprocess
import sys
import termios
from pathlib import Path

import pytest

SAMPLE = ["--tune", "sample-tune", "--test", "sample-test"]


@pytest.fixture
def no_data(tmp_path):
    return {"WSD_DATA": str(tmp_path / "data")}


@pytest.mark.parametrize("experiment", [["p180"], ["search", "--trials", 30]], ids=["grid", "search"])
def test_workers_and_hash_seed_change_nothing(wsd_command, assert_same_tables, experiment):
    for workers in (0, 1, 2):
        wsd_command(
            "sweep",
            *experiment,
            *SAMPLE,
            "--workers",
            workers,
            "--out",
            workers,
            env={"PYTHONHASHSEED": workers},
        )
    assert_same_tables("0", "1")
    assert_same_tables("0", "2")


def test_without_data_the_sample_is_used_and_said_to_be(wsd_command, no_data):
    done = wsd_command("sweep", "p180", "--workers", 0, env=no_data)
    lines = done.stderr.splitlines()
    assert lines[0] == lines[-1]
    assert "bundled sample" in lines[0] and "make data" in lines[0]
    assert [line.split()[0] for line in done.stdout.splitlines()[2:6]] == [
        "mfs",
        "default",
        "tuned",
        "selected",
    ]
    assert [path.parent.name for path in Path("results").glob("*/run.json")] == ["p180-sample"]


def test_a_terminal_is_offered_the_download(no_data):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    os.write(ours, b"n\n")
    command = [sys.executable, "-m", "wsd", "sweep", "p180", "--workers", "0"]
    with subprocess.Popen(
        command, stdin=theirs, stderr=theirs, stdout=subprocess.DEVNULL, env=os.environ | no_data
    ) as process:
        shown = b""
        while shown.count(b"bundled sample") < 2:
            shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert process.returncode == 0
    assert b"Download them" in shown and b"% |" in shown


def test_named_or_half_installed_corpora_are_never_replaced(wsd_command, no_data):
    assert "s2ls" in wsd_command("sweep", "p180", "--tune", "s2ls:n", env=no_data, fails=True).stderr
    Path("data/senseval2-english-ls").mkdir(parents=True)
    Path("data/senseval2-english-ls/key.sorted").touch()
    assert "s2ls" in wsd_command("sweep", "p180", env=no_data, fails=True).stderr
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sweep", "p18000"], "Did you mean p1800?"),
        (["sweep", "p180", "--tune", "nowhere.csv"], "nowhere.csv"),
        (["sweep", "p180", *SAMPLE, "--workers", 0, "--ray-address", "auto"], "cannot go with"),
        (["evaluate", "sample-test", "--set", "p3=2"], "p3 has 2"),
        (["evaluate", "sample-test", "--set", "p3"], "NAME=VALUE"),
        (["evaluate", "sample-test", "--system", "mine:f"], "No module named 'mine'"),
        (["evaluate", "sample-test", "--from-run", "."], "no run.json"),
    ],
)
def test_a_mistake_gets_one_message(wsd_command, arguments, message):
    (line,) = wsd_command(*arguments, fails=True).stderr.splitlines()
    assert message in line
    assert not Path("results").exists()


def test_evaluate_writes_answers_that_score_the_same(wsd_command):
    found = json.loads(wsd_command("evaluate", "sample-test", "--set", "p1=2", "--answers", "out.txt", "--json").stdout)
    wsd_command("data", "export", "sample-test", "--out", "sample.xml")
    scored = json.loads(wsd_command("score", "out.txt", "sample.key", "--json").stdout)
    assert found["setting"]["p1"] == 2
    assert all(
        scored[name] == found[name] for name in ("precision", "recall", "coverage", "correct", "attempted", "total")
    )


def test_help_imports_nothing_heavy(wsd_command):
    imported = wsd_command("--help", env={"PYTHONPROFILEIMPORTTIME": 1}).stderr.split()
    assert "typer" in imported
    assert not {"numpy", "pandas", "ray"} & set(imported)
