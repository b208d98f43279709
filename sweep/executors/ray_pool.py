"""The calls that we make of a Ray that this process has joined. It carries bytes, and knows nothing of them."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

import ray
from ray.exceptions import OutOfMemoryError, RayTaskError

type Event = tuple[str, int, Any]
"""("done", ticket, reply), ("lost", ticket, why), ("error", 0, message), or ("resources", 0, what the cluster has)."""


def _run(task: bytes, job: bytes, words: Any) -> bytes:
    # A private Ray starts under another HOME; see private_ray.
    if "WSD_REAL_HOME" in os.environ:
        os.environ["HOME"] = os.environ["WSD_REAL_HOME"]
    from sweep.executors.worker import WORKER

    return WORKER.run(task, job, words)


class RayPool:
    """No call waits. Whatever happens is passed to `deliver`, from any thread."""

    def __init__(self, deliver: Callable[[Event], object]) -> None:
        self._deliver = deliver
        # The scheduler retries, since it can tell which setting is to blame. Ray would retry a task that runs out
        # of memory without end, and would end a worker after each task on a GPU.
        self._remote: Any = ray.remote(max_retries=0, max_calls=0)(_run)
        self._shared: dict[str, Any] = {}
        self._running: dict[int, Any] = {}

    def count(self) -> None:
        self._deliver(("resources", 0, ray.cluster_resources()))

    def put(self, key: str, value: object) -> None:
        self._shared[key] = ray.put(value)

    def submit(self, ticket: int, task: bytes, keys: tuple[str, str], cpus: int, gpus: float) -> None:
        remote = self._remote if (cpus, gpus) == (1, 0) else self._remote.options(num_cpus=cpus, num_gpus=gpus)
        self._running[ticket] = running = remote.remote(task, *(self._shared[key] for key in keys))
        running.future().add_done_callback(partial(self._finished, ticket))

    def _finished(self, ticket: int, future: Future[bytes]) -> None:
        if self._running.pop(ticket, None) is None:
            return
        match future.exception():
            case None:
                self._deliver(("done", ticket, future.result()))
            case OutOfMemoryError():
                self._deliver(("lost", ticket, "Ray ended it each time, because its node ran out of memory."))
            case RayTaskError() as error:
                self._deliver(("error", 0, f"A Ray worker could not run its task: {error.cause}"))
            case error:
                self._deliver(("lost", ticket, f"Ray lost it each time that it ran ({type(error).__name__})."))

    def clear(self) -> None:
        running, self._running = self._running, {}
        for task in list(running.values()):
            ray.cancel(task)
        self._shared.clear()
