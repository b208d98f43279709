"""Running tasks on Ray. All that travels is pickled here, so a cluster needs no shared disk."""

import itertools
import logging
import os
import pickle
import sys
import time
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

import numpy as np

from sweep.engine.tasks import Result, Task
from sweep.executors.keeper import Keeper
from sweep.executors.local import InProcess
from sweep.executors.parcels import Packer
from sweep.executors.sandbox import Origin
from sweep.spec.experiment import Resources, Rules
from sweep.spec.provenance import core_digest
from wsd_core.errors import WsdError

if TYPE_CHECKING:
    from sweep.executors.ray_pool import Event, RayPool

log = logging.getLogger(__name__)

QUEUED_PER_WORKER = 2
"""So that no worker waits for the driver, and a cluster that can grow sees the demand."""
RECOUNT_SECONDS = 5


class OnRay:
    """While a private Ray starts and its workers load our code, this process runs the built-in systems' tasks too."""

    def __init__(self, workers: int | None, address: str | None) -> None:
        self._wanted, self._address, self._tickets = workers, address, itertools.count()
        self._events, self._here = SimpleQueue["Event"](), InProcess()
        self._pool: RayPool | None = None
        self._keeper = None if self._has_joined_ray() else Keeper(address, self._events.put)
        self._needs, self._has, self._counted, self._replies = Resources(), dict[str, float](), 0.0, 0
        self._forget()

    def _forget(self) -> None:
        self._unsent, self._sent = dict[int, Task](), dict[int, Task]()
        self._packer, self._stretches = Packer(), dict[str, dict[int, tuple[int, int]]]()
        self._jobs = set[str]()
        self._origin: Origin | None = None
        self._here.clear()

    def _has_joined_ray(self) -> bool:
        return not self._address and "ray" in sys.modules and sys.modules["ray"].is_initialized()

    @property
    def _is_private(self) -> bool:
        return self._keeper is not None and not self._address

    def start(self, rules: Rules) -> None:
        if self._pool and self._is_private and rules.resources != self._needs:
            self.close()
        self._needs = rules.resources
        if self._pool:
            return
        if self._keeper is None and self._has_joined_ray():
            from sweep.executors.ray_pool import RayPool

            self._pool = RayPool(self._events.put)
        else:
            self._keeper = self._keeper or Keeper(self._address, self._events.put)
            self._pool = self._keeper.start(self._wanted, *self._needs)
        self._pool.count()

    def workers(self) -> int:
        if self._is_private and not self._counted:
            return self._wanted or os.process_cpu_count() or 1
        while not self._counted:
            self._handle(self._events.get())
        return min(self._room() or 1, self._wanted or sys.maxsize)

    def _room(self) -> int:
        """For how many of our tasks the cluster has room now."""
        asked = zip(("CPU", "GPU"), self._needs, strict=True)
        return int(min(self._has.get(name, 0) / amount for name, amount in asked if amount))

    def capacity(self) -> int:
        is_limited = self._wanted and not self._is_private
        return min(self.workers() * QUEUED_PER_WORKER, self._wanted if is_limited else sys.maxsize)  # type: ignore[type-var, return-value]

    def submit(self, task: Task) -> int:
        self._unsent[ticket := next(self._tickets)] = task
        self._send()
        return ticket

    def collect(self) -> tuple[int, Result]:
        while True:
            self._send()
            tasks = self._sent | self._unsent
            is_cold = self._is_private and self._replies < self.workers()
            if is_cold and self._events.empty() and not any(task.job.is_guarded for task in tasks.values()):
                # Workers take the oldest. If one does this task as well, its reply is ignored.
                ticket = max(self._unsent or self._sent)
                (self._unsent or self._sent).pop(ticket)
                return ticket, self._here.perform(tasks[ticket])
            if self._pool and not self._is_private and time.monotonic() > self._counted + RECOUNT_SECONDS:
                self._counted = time.monotonic()
                self._pool.count()
            try:
                if found := self._handle(self._events.get(timeout=RECOUNT_SECONDS)):
                    return found
            except Empty:
                continue

    def _handle(self, event: Event) -> tuple[int, Result] | None:
        kind, ticket, content = event
        if kind == "error":
            self.close()
            raise WsdError(content)
        if kind == "resources":
            had_room, self._has, self._counted = not self._counted or self._room(), content, time.monotonic()
            if had_room and not self._room():
                log.warning("The cluster has no node with %d CPUs and %g GPUs. Waiting for one to join.", *self._needs)
            return None
        self._replies += 1
        if (task := self._sent.pop(ticket, None)) is None:
            return None
        if kind == "lost":
            return ticket, Result(Result.empty(task.pieces).outcome, lost=content)
        result, printed = pickle.loads(content)
        sys.stderr.write(printed)
        return ticket, result

    def _send(self) -> None:
        """Nothing is pickled before Ray is up, as a short job is over by then."""
        while self._unsent and self._counted and self._pool:
            ticket = next(iter(self._unsent))
            job, words, *_ = task = self._sent[ticket] = self._unsent.pop(ticket)
            if job.key not in self._jobs:
                self._pool.put(job.key, self._packer.job(job))
                self._jobs.add(job.key)
            if words.key not in self._stretches:
                # One array, which a node maps into its workers without copying it.
                packed = [self._packer.word(job, words, word) for word in words.data]
                ends = itertools.pairwise(itertools.accumulate(map(len, packed), initial=0))
                self._stretches[words.key] = dict(zip(words.data, ends, strict=True))
                self._pool.put(words.key, np.frombuffer(b"".join(packed), np.uint8))
            self._origin = self._origin or Origin.here(os.environ if self._is_private else None)
            stretches = {word: self._stretches[words.key][word] for word, _ in task.pieces}
            origin = self._origin if job.is_guarded else None
            message = core_digest(), Packer.label(task), stretches, origin, job.rules.resources
            self._pool.submit(ticket, pickle.dumps(message), (job.key, words.key), *job.rules.resources)

    def clear(self) -> None:
        # A task that is still running may be one that hangs, and only ending Ray is sure to end it.
        if self._keeper and self._sent:
            self.close()
        elif self._pool:
            self._pool.clear()
        self._forget()

    def close(self) -> None:
        if self._keeper:
            self._keeper.close()
        elif self._pool:
            self._pool.clear()
        self._pool = self._keeper = None
        self._events, self._counted, self._replies = SimpleQueue(), 0, 0
        self._forget()
