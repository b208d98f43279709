"""A user's project, and the processes that a test starts on it. Others may run Ray on this machine too."""

import ipaddress
import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

from sweep.store.folder import TABLES

PATIENCE = 180

SYSTEM = """
import functools

import helper


@functools.cache
def length(lemma):
    return len(lemma)


def induce(contexts, k=2, shift=0):
    from extras import late

    helper.check_in()
    return [late.cluster(length(context.lemmas[0]) + shift, k) for context in contexts]
"""

# Tests steer the workers through files: none goes on while `hold` exists, and the first to find `die` does.
HELPER = """
import os, signal, time
from pathlib import Path

SIGNS = Path({signs!r})


def check_in():
    try:
        (SIGNS / "die").rename(SIGNS / "died")
        os.kill(os.getpid(), signal.SIGKILL)
    except FileNotFoundError:
        pass
    (SIGNS / f"worker-{{os.getpid()}}").write_text(os.environ["HOME"])
    while (SIGNS / "hold").exists():
        time.sleep(0.02)
"""

EXPERIMENT = """
system = "my_system:induce"
tune = "word.jsonl"

[grid]
k = [1, 2, 3, 4]
shift = [0, 1, 2]
"""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return found


class Lab:
    """Commands run in `folder`. The project lies elsewhere, as Ray puts their folder on its workers' path."""

    def __init__(self, folder, temporary):
        self.folder, self.temporary = folder, temporary
        self.project, self.signs, self.guard_log = folder / "project", folder / "signs", folder / "guard.log"
        self.environment = {
            "TMPDIR": str(temporary),
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).with_name("guard")), str(Path(__file__).parents[3])]),
            "WSD_TEST_GUARD_LOG": str(self.guard_log),
        }
        self._started, self._sessions = [], set()
        self.signs.mkdir()
        self.guard_log.touch()
        self._write_project()

    def _write_project(self):
        rng = random.Random(0)
        senses = [rng.randrange(3) for _ in range(60)]
        rows = [
            {
                "word": "bank.n",
                "lemmas": ["x" * (2 + sense + (rng.random() < 0.2)), "river"],
                "senses": [f"sense{sense}"],
                "split": "test" if number % 3 == 0 else "train",
            }
            for number, sense in enumerate(senses)
        ]
        (self.project / "extras").mkdir(parents=True)
        for name, text in {
            "word.jsonl": "\n".join(map(json.dumps, rows)),
            "my_system.py": SYSTEM,
            "helper.py": HELPER.format(signs=str(self.signs)),
            "extras/__init__.py": "",
            "extras/late.py": "def cluster(number, k):\n    return min(number - 2, k)\n",
            "mine.toml": EXPERIMENT,
        }.items():
            (self.project / name).write_text(text)

    def start(self, *arguments, env=None, **options):
        """Python, in a session of its own."""
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | self.environment | (env or {}),
            start_new_session=True,
            # A shell's background jobs, as pytest may be, inherit an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            text=True,
            **options,
        )
        self.adopt(process.pid)
        return process

    def adopt(self, pid):
        self._started.append(psutil.Process(pid))
        self._sessions.add(pid)

    def sweep(self, *options, env=None):
        with (self.folder / "stderr").open("w") as stderr:
            command = ("-m", "wsd", "sweep", "project/mine.toml", *options)
            return self.start(*command, env=env, stdout=subprocess.DEVNULL, stderr=stderr)

    def finish(self, command):
        """Its exit status and messages."""

        def has_ended():
            self._note_sessions()
            return command.poll() is not None

        wait_until(has_ended)
        messages = (self.folder / "stderr").read_text()
        assert "Traceback" not in messages, messages
        return command.returncode, messages

    def _note_sessions(self):
        for started in self._started:
            with suppress(psutil.Error, OSError):
                self._sessions.update(os.getsid(child.pid) for child in started.children(recursive=True))

    def processes(self):
        """All that run in a session to which any of our descendants has been seen to belong."""
        self._note_sessions()
        found = []
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                if os.getsid(pid) in self._sessions and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                    found.append(psutil.Process(pid))
        return found

    def hold_workers(self):
        for sign in self.signs.glob("worker-*"):
            sign.unlink()
        (self.signs / "hold").touch()

    def held_workers(self, count, command=None):
        """Wait until that many are inside the user's function at once."""

        def arrived():
            assert command is None or command.poll() is None, (self.folder / "stderr").read_text()
            return len(list(self.signs.glob("worker-*"))) >= count

        wait_until(arrived)
        self._note_sessions()
        return [psutil.Process(int(sign.name.partition("-")[2])) for sign in self.signs.glob("worker-*")]

    def release_workers(self):
        (self.signs / "hold").unlink()

    def assert_nothing_is_left(self):
        assert self.processes() == []
        assert list(self.temporary.iterdir()) == []

    def assert_tables_are_as_without_ray(self):
        assert self.finish(self.sweep("--workers", 0, "--out", "plain"))[0] == 0
        for table in TABLES:
            found = [pd.read_parquet(self.folder / run / f"{table}.parquet") for run in ("plain", "results/mine")]
            pd.testing.assert_frame_equal(*found, check_exact=True, obj=table)
        assert pd.read_parquet(self.folder / "plain/trials.parquet").score.nunique() > 2

    def guard_notes(self, kind):
        notes = [line.split(" ", 1) for line in self.guard_log.read_text().splitlines()]
        return [(int(pid), note) for pid, note in notes if note.startswith(kind)]

    def assert_sockets_are_on_loopback(self):
        sockets = []
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                sockets += process.net_connections("inet")
        assert any(socket.status == psutil.CONN_LISTEN for socket in sockets)
        for host in {end.ip for socket in sockets for end in (socket.laddr, socket.raddr) if end}:
            assert ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback, sockets

    def close(self):
        while processes := self.processes():
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
