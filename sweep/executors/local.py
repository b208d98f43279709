"""Running tasks one by one, without Ray."""

import itertools
import os
import sys
from collections import deque

from sweep.engine.tasks import OutputCache, Performance, Result, Task
from sweep.executors.parcels import Packer, Unsendable
from sweep.executors.sandbox import Origin, Sandbox
from sweep.spec.experiment import Rules


class InProcess:
    def __init__(self) -> None:
        self._queue, self._tickets = deque[tuple[int, Task]](), itertools.count()
        self._cache = OutputCache()

    def start(self, rules: Rules) -> None:
        pass

    def workers(self) -> int:
        return 1

    capacity = workers

    def submit(self, task: Task) -> int:
        self._queue.append((ticket := next(self._tickets), task))
        return ticket

    def collect(self) -> tuple[int, Result]:
        ticket, task = self._queue.popleft()
        return ticket, self.perform(task)

    def perform(self, task: Task) -> Result:
        return Performance(task, Result.empty(task.pieces)).run(self._cache)

    def clear(self) -> None:
        self._queue.clear()
        self._cache.clear()

    def close(self) -> None:
        self.clear()


class Local(InProcess):
    """In this process, but in a sandbox where a crash or a hang must cost only its own setting."""

    def __init__(self) -> None:
        super().__init__()
        self._sandbox: Sandbox | None = None
        self._packer, self._unsendable = Packer(), set[str]()

    def perform(self, task: Task) -> Result:
        job = task.job
        is_wanted = job.rules.timeout or (job.has_users_code and job.rules.is_isolated and not _is_watched())
        if is_wanted and job.key not in self._unsendable:
            try:
                self._sandbox = self._sandbox or Sandbox(Origin.here(os.environ))
                return self._sandbox.perform(self._packer.parcel(task))
            except Unsendable:
                if job.rules.timeout:
                    raise
                self._unsendable.add(job.key)
        return super().perform(task)

    def clear(self) -> None:
        super().clear()
        self._packer = Packer()
        if self._sandbox:
            self._sandbox.close()
            self._sandbox = None


def _is_watched() -> bool:
    """Whether a debugger or a profiler is at work, which would see nothing of another process."""
    tools = (sys.monitoring.DEBUGGER_ID, sys.monitoring.PROFILER_ID)
    return bool(sys.gettrace() or sys.getprofile() or any(map(sys.monitoring.get_tool, tools)))
