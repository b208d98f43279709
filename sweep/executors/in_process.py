"""Running tasks one by one in this process."""

from collections import deque
from typing import Any

from sweep.engine.tasks import OutputCache, Result, Task, perform


class InProcess:
    def __init__(self) -> None:
        self._shared: dict[str, Any] = {}
        self._queue = deque[tuple[int, Task]]()
        self._cache = OutputCache()

    def start(self) -> None:
        pass

    def workers(self) -> int:
        return 1

    def capacity(self) -> int:
        return 1

    def share(self, key: str, value: object) -> None:
        self._shared[key] = value

    def submit(self, ticket: int, task: Task) -> None:
        self._queue.append((ticket, task))

    def collect(self) -> tuple[int, Result]:
        ticket, task = self._queue.popleft()
        return ticket, perform(task, self._shared[task.job], self._shared[task.word], self._cache)

    def clear(self) -> None:
        self._shared.clear()
        self._queue.clear()
        self._cache.clear()

    close = clear
