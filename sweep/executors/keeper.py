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
import time
from contextlib import ExitStack
from functools import partial
from multiprocessing.connection import Connection, Pipe
from typing import TYPE_CHECKING, Any, NoReturn, cast

from sweep.executors import private_ray
from wsd_core.errors import WsdError

if TYPE_CHECKING:
    from sweep.executors.ray_pool import RayPool


class Keeper:
    """It imports Ray at once, while we read the corpora, and starts nothing before `start`."""

    def __init__(self, address: str | None) -> None:
        self._address, self._awaiting_reply = address, False
        with ExitStack() as undo:
            folder, in_use = private_ray.make_folder()
            undo.callback(os.close, in_use)
            undo.callback(shutil.rmtree, folder, ignore_errors=True)
            self._connection, theirs = Pipe()
            undo.callback(self._connection.close)
            environment = private_ray.QUIET | os.environ if address else private_ray.environment(folder)
            with theirs:
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), str(os.getpid()), folder],
                    env=environment | {"PYTHONPATH": os.pathsep.join(sys.path)},
                    stdin=subprocess.DEVNULL,
                    stdout=2,
                    pass_fds=[theirs.fileno(), in_use],
                    start_new_session=True,
                )
            undo.callback(process.wait)
            undo.callback(private_ray.end_session, process.pid)
            self._undo = undo.pop_all()

    def start(self, workers: int | None) -> RayPool:
        if self._address:
            _check_reachable(self._address)
        self._connection.send((self._address, workers))
        return cast("RayPool", _Proxy(self))

    def is_ready(self) -> bool:
        """False once a call has been interrupted or has failed."""
        return not self._awaiting_reply

    def call(self, method: str, *arguments: object) -> Any:
        self._awaiting_reply = True
        try:
            self._connection.send((method, arguments))
            reply = self._connection.recv()
        except (EOFError, OSError) as error:
            raise WsdError("Ray stopped unexpectedly. What was finished is kept: run again.") from error
        if isinstance(reply, WsdError):
            raise reply
        self._awaiting_reply = False
        return reply

    def close(self) -> None:
        self._undo.close()


class _Proxy:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper

    def __getattr__(self, method: str) -> Any:
        return partial(self._keeper.call, method)


def _check_reachable(address: str) -> None:
    """Ray itself would keep trying for minutes."""
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if host and port.isdigit():
        try:
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        except (OSError, OverflowError) as error:
            raise WsdError(f"No Ray answers at {address} ({error}). Check the head's host and port.") from error
    elif address != "auto":
        raise WsdError(f"The Ray address is {address}, but it must be HOST:PORT or auto.")


def _serve(connection: Connection) -> NoReturn:
    import joblib  # noqa: F401 - counts the CPUs; imported while we wait
    import ray

    from sweep.executors.ray_pool import RayPool

    address, workers = connection.recv()
    try:
        if address:
            ray.init(address, logging_level=logging.ERROR)
        else:
            private_ray.omit_idle_services()
            ray.init(**private_ray.init_arguments(workers), logging_level=logging.ERROR)
        pool = RayPool()
    except Exception as error:  # noqa: BLE001 - Ray has no one class for a failed start
        connection.send(WsdError(f"Ray did not start: {error} Use --workers 0 to run without it."))
        while True:
            connection.recv()
    while True:
        method, arguments = connection.recv()
        try:
            connection.send(getattr(pool, method)(*arguments))
        except WsdError as error:
            connection.send(error)


def _main(descriptor: str, parent: str, folder: str) -> None:
    def watch_parent() -> None:
        while os.getppid() == int(parent):
            time.sleep(0.05)
        os._exit(1)

    # The shell's input closes however this process ends, and until then it costs nothing.
    clear_up = [sys.executable, "-P", "-m", private_ray.__name__, folder]
    _shell = subprocess.Popen(["/bin/sh", "-c", 'read line; exec "$@"', "sh", *clear_up], stdin=subprocess.PIPE)
    threading.Thread(target=watch_parent, daemon=True).start()
    os.set_inheritable(int(descriptor), False)
    try:
        _serve(Connection(int(descriptor)))
    finally:
        os._exit(1)


if __name__ == "__main__":
    _main(*sys.argv[1:])
