"""A child process for users' code, so that a crash or a hang costs only the setting that caused it.

The child reports each stage as it enters it, and each result as it has it. So when it dies or overruns, the parent
knows where it was, and keeps all that came before.
"""

import faulthandler
import gc
import multiprocessing
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from sweep.engine.tasks import Failure, OutputCache, Performance, Result, is_our_file
from sweep.executors.children import end_with_parent, python_command
from sweep.executors.parcels import Parcel, Unpacker, Unsendable
from wsd_core.arrays import Ints
from wsd_core.errors import describe
from wsd_core.garbage import RARE_COLLECTIONS

POLL_SECONDS = 0.2


class Origin(NamedTuple):
    """Where a sweep was started, so that users' code finds there what it would find in the driver."""

    key: str
    folder: str
    path: list[str]
    environment: dict[str, str] | None
    """None for a cluster, whose nodes have their own, and must not be sent the user's secrets."""

    @classmethod
    def here(cls, environment: Mapping[str, str] | None) -> Origin:
        return cls(uuid.uuid4().hex, str(Path.cwd()), list(sys.path), environment and dict(environment))  # type: ignore[arg-type]


class _Entered(NamedTuple):
    places: Ints
    word: str
    stage: str
    n_settings: int
    is_timed: bool


class Sandbox:
    def __init__(
        self, origin: Origin, variables: Mapping[str, str] | None = None, output: IO[bytes] | None = None
    ) -> None:
        """`variables` are added to the child's environment. It prints to `output`, or else where we do."""
        self.origin, self._variables, self._output = origin, variables or {}, output
        self._undo: ExitStack | None = None

    def perform(self, parcel: Parcel) -> Result:
        result, one_by_one, is_second_try = Result.empty(parcel.pieces), False, False
        while ending := self._follow(parcel, result, one_by_one):
            entered, cause, stack = ending
            if entered and entered.n_settings > 1 and not one_by_one:
                one_by_one = True
            elif self._child.returncode == -signal.SIGKILL and not stack and not is_second_try:
                # Killed from outside, which may be no fault of this setting.
                is_second_try = True
            elif entered:
                result.failed(entered.places, Failure(f"{entered.word}: {entered.stage} {cause}", stack or None))
                break
            else:
                raise Unsendable(f"The process for the system {cause}, before it ran any stage.\n{stack}".strip())
        return result

    def _follow(self, parcel: Parcel, result: Result, one_by_one: bool) -> tuple[_Entered | None, str, str] | None:
        """None if the child finishes the task. Otherwise where it was, what became of it, and its stack."""
        if self._undo is None:
            self._start()
        entered, spent, started = None, 0.0, time.perf_counter()
        with suppress(EOFError, ConnectionError):
            known = parcel.job_key in self._jobs
            self._connection.send((parcel._replace(job=b"") if known else parcel, one_by_one))
            self._jobs.add(parcel.job_key)
            while True:
                since = time.perf_counter()
                has_message = self._connection.poll(POLL_SECONDS)
                if entered and entered.is_timed:
                    spent += (time.perf_counter() - since) / entered.n_settings
                if parcel.timeout and spent > parcel.timeout:
                    self._end(signal.SIGABRT)
                    return entered, f"ran past the timeout of {parcel.timeout:g} s.", self._last_words()
                if not has_message:
                    # Its own children may hold the connection open.
                    if self._child.poll() is not None:
                        break
                    continue
                event, arguments = self._connection.recv()
                match event:
                    case "entered":
                        entered = _Entered(*arguments)
                    case "unsendable":
                        raise Unsendable(*arguments)
                    case "finished":
                        result.seconds = arguments[0]
                        return None
                    case _:
                        getattr(result, event)(*arguments)
                        spent = 0
        stack = self._last_words()
        result.seconds = time.perf_counter() - started
        return entered, _cause(self._child.returncode), stack

    def _start(self) -> None:
        with ExitStack() as undo:
            self._stack = undo.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
            self._connection, theirs = Pipe()
            undo.enter_context(self._connection)
            descriptors = [theirs.fileno(), self._stack.fileno()]
            command, path = python_command(__name__, os.getpid(), *descriptors)
            # So that the order of a set is the same in every worker, and in every run.
            environment = {"PYTHONHASHSEED": "0", **(self.origin.environment or os.environ), **self._variables}
            with theirs:
                self._child = subprocess.Popen(
                    command, env=environment | path, pass_fds=descriptors, stdout=self._output, stderr=self._output
                )
            undo.callback(self._child.wait)
            undo.callback(self._end, signal.SIGKILL)
            self._connection.send(self.origin._replace(environment=None))
            self._jobs = set[str]()
            self._undo = undo.pop_all()

    def _end(self, number: int) -> None:
        """Signal the child, and kill whatever it has started."""
        import psutil

        started = psutil.Process(self._child.pid).children(recursive=True) if self._child.poll() is None else []
        self._child.send_signal(number)
        for process in started:
            with suppress(psutil.Error):
                process.kill()

    def _last_words(self) -> str:
        """The user's frames, innermost last, as the child printed them when it got its fatal signal."""
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(2)
        self._stack.seek(0)
        frames = [line for line in self._stack if line.startswith('  File "')]
        self.close()
        ours = [place for place, line in enumerate(frames) if is_our_file(line.split('"')[1])]
        return "".join(reversed(frames[: max(1, ours[0] if ours else len(frames))]))

    def close(self) -> None:
        if self._undo:
            self._undo.close()
            self._undo = None


def _cause(status: int) -> str:
    if status >= 0:
        return f"ended its process, with status {status}."
    hint = ", as happens when memory runs out" if status == -signal.SIGKILL else ""
    return f"crashed with {signal.Signals(-status).name}{hint}."


class _Relay:
    """Stands in for the parent's `Result`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __getattr__(self, event: str) -> Any:
        return lambda *arguments: self._connection.send((event, arguments))


def _serve(parent: int, descriptor: int, stack: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent(parent)
    os.register_at_fork(after_in_child=lambda: end_with_parent(os.getppid()))
    if sys.platform == "linux":
        # A pool's workers then have the user's code as it was sent, and need none of its files.
        multiprocessing.set_start_method("fork")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable(stack, all_threads=False, c_stack=False)
    gc.set_threshold(RARE_COLLECTIONS)
    os.set_inheritable(descriptor, False)
    relay = _Relay(connection := Connection(descriptor))
    origin = connection.recv()
    sys.path[:0] = [place for place in origin.path if place not in sys.path]
    with suppress(OSError):
        os.chdir(origin.folder)
    unpacker, cache = Unpacker(), OutputCache()
    while True:
        parcel, one_by_one = connection.recv()
        try:
            task = unpacker.task(parcel)
        except Exception as error:  # noqa: BLE001 - unpickling runs users' code
            relay.unsendable(f"The system cannot be loaded in another process: {describe(error)}")
            continue
        seconds = Performance(task, cast("Result", relay)).run(cache, one_by_one).seconds
        sys.stdout.flush()
        relay.finished(seconds)


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        _serve(*map(int, sys.argv[1:]))
    os._exit(0)
