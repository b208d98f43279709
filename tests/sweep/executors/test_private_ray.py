import os
import signal
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from sweep.executors import private_ray
from tests.sweep.executors.lab import wait_until


def keeper_of(command):
    (keeper,) = psutil.Process(command.pid).children()
    return keeper


def held_sweep(lab, workers=1, env=None):
    lab.hold_workers()
    command = lab.sweep("--workers", workers, env=env)
    return command, lab.held_workers(workers, command)


def test_a_run_from_start_to_end(lab):
    """One start of Ray serves several checks."""
    (lab.signs / "die").touch()
    # The corpus is a single word, and both workers are at work on it.
    command, workers = held_sweep(lab, workers=2)
    lab.assert_sockets_are_on_loopback()
    python = {process.pid for process in lab.processes() if "python" in Path(process.exe()).name.lower()}
    assert {worker.pid for worker in workers} < python <= {pid for pid, _ in lab.guard_notes("guarded")}
    lab.release_workers()

    assert lab.finish(command)[0] == 0
    lab.assert_nothing_is_left()
    assert {sign.read_text() for sign in lab.signs.glob("worker-*")} == {str(Path.home())}
    assert (lab.signs / "died").exists()
    lab.assert_tables_are_as_without_ray()


@pytest.mark.parametrize(
    "attempt",
    [
        # Even unguarded these could send nothing: the socket is closed, and the address is only parsed.
        "s = socket.socket(); s.close(); s.connect(('192.0.2.1', 9))",
        "socket.getaddrinfo('192.0.2.1', 9, flags=socket.AI_NUMERICHOST)",
    ],
)
def test_the_guard_stops_and_notes_an_attempt(lab, attempt):
    stand_in = lab.start("-c", f"import socket; {attempt}")
    assert stand_in.wait() == 1
    ((pid, note),) = lab.guard_notes("blocked")
    assert pid == stand_in.pid and "192.0.2.1" in note
    lab.guard_log.write_text("")


def test_an_error_leaves_nothing(lab):
    with (lab.project / "helper.py").open("a") as file:
        file.write("class Odd:\n    __reduce__ = lambda self: (int, ('unloadable',))\nODD = Odd()\n")
    status, messages = lab.finish(lab.sweep("--workers", 1))
    assert status == 1 and "cannot be loaded in another process" in messages and "unloadable" in messages
    lab.assert_nothing_is_left()


def test_ctrl_c_leaves_nothing(lab):
    command, _ = held_sweep(lab)
    os.killpg(command.pid, signal.SIGINT)
    assert lab.finish(command)[0] == 130
    lab.assert_nothing_is_left()


def test_sigterm_leaves_nothing_even_with_a_long_tmpdir(lab):
    long = lab.folder / ("long" * 30)
    long.mkdir()
    command, _ = held_sweep(lab, env={"TMPDIR": str(long)})
    rays_folder = Path(keeper_of(command).environ()["RAY_TMPDIR"])
    assert rays_folder.is_dir()
    command.terminate()
    assert lab.finish(command)[0] == 143
    lab.assert_nothing_is_left()
    assert not rays_folder.exists() and not any(long.iterdir())


def starting_sweep(lab, n_processes):
    lab.hold_workers()
    command = lab.sweep("--workers", 1)
    wait_until(lambda: any(lab.temporary.glob("wsd-ray-*")) and len(lab.processes()) >= n_processes)
    return command


@pytest.mark.parametrize("n_processes", [2, 5], ids=["before Ray is imported", "as Ray starts"])
def test_an_early_sigkill_leaves_nothing(lab, n_processes):
    starting_sweep(lab, n_processes).kill()
    wait_until(lambda: not lab.processes())
    lab.assert_nothing_is_left()


@pytest.mark.parametrize("of_keeper_too", [False, True])
def test_sigkill_leaves_nothing(lab, of_keeper_too):
    command, _ = held_sweep(lab)
    if of_keeper_too:
        command.send_signal(signal.SIGSTOP)
        keeper_of(command).kill()
    command.kill()
    wait_until(lambda: not lab.processes())
    lab.assert_nothing_is_left()


def test_a_killed_keeper_is_one_message_and_leaves_nothing(lab):
    command, _ = held_sweep(lab)
    keeper_of(command).kill()
    status, messages = lab.finish(command)
    assert status == 1 and "error: Ray stopped unexpectedly" in messages
    lab.assert_nothing_is_left()


def test_the_next_run_removes_the_files_of_a_killed_one_and_no_others(lab, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(lab.temporary))
    starting_sweep(lab, 3)
    (killed,) = lab.temporary.iterdir()
    living, in_use = private_ray.make_folder()
    assert killed.exists()
    for process in lab.processes():
        with suppress(psutil.NoSuchProcess):
            process.suspend()
    lab.close()
    assert killed.exists()

    command = lab.sweep("--workers", 1)
    wait_until(lambda: not killed.exists() and len(lab.processes()) >= 3)
    command.terminate()
    lab.finish(command)
    assert list(lab.temporary.iterdir()) == [living]
    os.close(in_use)
