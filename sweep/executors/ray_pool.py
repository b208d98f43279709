"""The calls that we make of a Ray that this process has joined. It carries bytes, and knows nothing of them."""

import os
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from wsd_core.errors import WsdError

RETRIES = 5


def _run(task: bytes, job: bytes, word: bytes) -> bytes:
    # A private Ray starts under another HOME; see private_ray.
    if "WSD_REAL_HOME" in os.environ:
        os.environ["HOME"] = os.environ["WSD_REAL_HOME"]
    from sweep.executors.worker import run_pickled

    return run_pickled(task, job, word)


class RayPool:
    def __init__(self) -> None:
        self._remote: Any = ray.remote(num_cpus=1, max_retries=RETRIES)(_run)
        self._shared: dict[str, Any] = {}
        self._tickets: dict[Any, int] = {}

    def cpus(self) -> int:
        return max(int(ray.cluster_resources().get("CPU", 0)), 1)

    def put(self, key: str, value: bytes) -> None:
        self._shared[key] = ray.put(value)

    def submit(self, ticket: int, task: bytes, keys: tuple[str, str]) -> None:
        self._tickets[self._remote.remote(task, *(self._shared[key] for key in keys))] = ticket

    def collect(self) -> tuple[int, bytes]:
        (ready,), _ = ray.wait(list(self._tickets))
        try:
            return self._tickets.pop(ready), ray.get(ready)
        except RayTaskError as error:
            raise WsdError(f"A Ray worker could not run its task: {error.cause}") from error
        except RayError as error:
            raise WsdError(
                f"Ray lost the same task {RETRIES + 1} times ({type(error).__name__}). The system may crash or "
                "run out of memory there: try --workers 0. What was finished is kept."
            ) from error

    def clear(self) -> None:
        for task in self._tickets:
            ray.cancel(task)
        self._tickets.clear()
        self._shared.clear()
