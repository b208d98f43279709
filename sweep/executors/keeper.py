"""The keeper: a child process that is Ray's driver in our place.

`ray.init` changes its process for good (environment, signal handlers, a cached token), and a driver that is
killed leaves agents running. So the keeper calls it, and serves a `RayPool` over a socket. We clear up after
it. If we die, it ends too, and a shell that it left waiting clears up.
"""

import logging
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from typing import TYPE_CHECKING, NoReturn, cast

from sweep.executors import private_ray
from sweep.executors.children import end_with_parent, python_command
from wsd_core.errors import WsdError, needs_extra

if TYPE_CHECKING:
    from sweep.executors.ray_pool import Event, RayPool


class Keeper:
    """It imports Ray at once, while we read the experiment, and starts nothing before `start`."""

    def __init__(self, address: str | None, deliver: Callable[[Event], object]) -> None:
        self._address = address
        with ExitStack() as undo:
            folder, in_use = private_ray.make_folder()
            undo.callback(os.close, in_use)
            undo.callback(shutil.rmtree, folder, ignore_errors=True)
            self._connection, theirs = Pipe()
            undo.callback(self._connection.close)
            environment = private_ray.QUIET | os.environ if address else private_ray.environment(folder)
            command, path = python_command(__name__, theirs.fileno(), os.getpid(), folder)
            with theirs:
                process = subprocess.Popen(
                    command,
                    env=environment | path,
                    # Ray puts its driver's folder on its workers' path, where a user's files could hide ours.
                    cwd=folder,
                    stdin=subprocess.DEVNULL,
                    stdout=2,
                    pass_fds=[theirs.fileno(), in_use],
                    start_new_session=True,
                )
            listener = threading.Thread(target=self._listen, args=[deliver], daemon=True)
            listener.start()
            undo.callback(listener.join)
            undo.callback(process.wait)
            undo.callback(private_ray.end_session, process.pid)
            self._undo = undo.pop_all()

    def _listen(self, deliver: Callable[[Event], object]) -> None:
        with suppress(EOFError, OSError):
            while True:
                deliver(self._connection.recv())
        deliver(("error", 0, "Ray stopped unexpectedly. What was finished is kept: run again."))

    def start(self, workers: int | None, cpus: int, gpus: float) -> RayPool:
        """The pool's calls are passed on, and are carried out once Ray is up."""
        if self._address:
            _check_reachable(self._address)
        self._send(self._address, workers, cpus, gpus)
        return cast("RayPool", self)

    def __getattr__(self, method: str) -> Callable[..., None]:
        return partial(self._send, method)

    def _send(self, *message: object) -> None:
        # If the keeper has gone, the listener says so.
        with suppress(OSError):
            self._connection.send(message)

    def close(self) -> None:
        self._undo.close()


def _check_reachable(address: str) -> None:
    """Ray itself would keep trying for minutes."""
    if address.startswith("ray://"):
        with needs_extra("cluster", "A ray:// address"):
            import grpc  # noqa: F401
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if host and port.isdigit():
        try:
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        except (OSError, OverflowError) as error:
            raise WsdError(f"No Ray answers at {address} ({error}). Check the head's host and port.") from error
    elif address != "auto":
        raise WsdError(f"The Ray address is {address}, but it must be HOST:PORT, ray://HOST:PORT or auto.")


def _pass_on(events: SimpleQueue[Event], connection: Connection) -> None:
    with suppress(OSError):
        while True:
            connection.send(events.get())


def _serve(connection: Connection) -> NoReturn:
    import ray

    from sweep.executors.ray_pool import RayPool

    # By a thread of its own, so that neither side waits to write while the other does.
    events = SimpleQueue["Event"]()
    threading.Thread(target=_pass_on, args=[events, connection], daemon=True).start()
    address, *needs = connection.recv()
    try:
        if address:
            ray.init(address, logging_level=logging.ERROR)
        else:
            private_ray.omit_idle_services()
            ray.init(**private_ray.init_arguments(*needs), logging_level=logging.ERROR)
        pool = RayPool(events.put)
        while True:
            method, *arguments = connection.recv()
            getattr(pool, method)(*arguments)
    except WsdError as error:
        events.put(("error", 0, str(error)))
    except Exception as error:  # noqa: BLE001 - Ray has no one class for a failed start
        events.put(("error", 0, f"Ray failed: {str(error).rstrip('.')}. Use --workers 0 to run without it."))
    while True:
        connection.recv()


def _main(descriptor: str, parent: str, folder: str) -> None:
    # The shell's input closes however this process ends, and until then it costs nothing.
    clear_up, _ = python_command(private_ray.__name__, folder)
    _shell = subprocess.Popen(["/bin/sh", "-c", 'read line; exec "$@"', "sh", *clear_up], stdin=subprocess.PIPE)
    end_with_parent(int(parent))
    os.set_inheritable(int(descriptor), False)
    try:
        _serve(Connection(int(descriptor)))
    finally:
        os._exit(1)


if __name__ == "__main__":
    _main(*sys.argv[1:])
