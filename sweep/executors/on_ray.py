"""Running tasks on Ray. All that travels is pickled here, so a cluster needs no shared disk."""

import pickle
import sys
from functools import cached_property
from typing import TYPE_CHECKING

from sweep.engine.tasks import Result, Task
from sweep.executors.keeper import Keeper
from sweep.executors.parcels import pack
from sweep.spec.provenance import core_digest

if TYPE_CHECKING:
    from sweep.executors.ray_pool import RayPool

QUEUED_PER_WORKER = 3
"""So that no worker waits for the driver."""


class OnRay:
    def __init__(self, workers: int | None, address: str | None) -> None:
        self._wanted, self._address = workers, address
        self._pool: RayPool | None = None
        self._keeper = None if self._has_joined_ray() else Keeper(address)

    def _has_joined_ray(self) -> bool:
        return not self._address and "ray" in sys.modules and sys.modules["ray"].is_initialized()

    def start(self) -> None:
        if self._pool is not None:
            return
        if self._keeper is None and self._has_joined_ray():
            from sweep.executors.ray_pool import RayPool

            self._pool = RayPool()
        else:
            self._keeper = self._keeper or Keeper(self._address)
            self._pool = self._keeper.start(self._wanted)

    @property
    def _started(self) -> RayPool:
        self.start()
        assert self._pool is not None
        return self._pool

    @cached_property
    def _cpus(self) -> int:
        return self._started.cpus()

    def workers(self) -> int:
        return min(self._cpus, self._wanted or self._cpus)

    def capacity(self) -> int:
        return self.workers() if self.workers() < self._cpus else self._cpus * QUEUED_PER_WORKER

    def share(self, key: str, value: object) -> None:
        self._started.put(key, pack(value))

    def submit(self, ticket: int, task: Task) -> None:
        self._started.submit(ticket, pickle.dumps((core_digest(), task)), (task.job, task.word))

    def collect(self) -> tuple[int, Result]:
        ticket, reply = self._started.collect()
        result, printed = pickle.loads(reply)
        sys.stderr.write(printed)
        return ticket, result

    def clear(self) -> None:
        if self._keeper is not None and not self._keeper.is_ready():
            self.close()
        elif self._pool is not None:
            self._pool.clear()

    def close(self) -> None:
        if self._keeper is not None:
            self._keeper.close()
        elif self._pool is not None:
            self._pool.clear()
        self._pool = self._keeper = None
