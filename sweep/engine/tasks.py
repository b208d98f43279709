"""The unit of work, wherever it runs: one word, and a group of branches."""

import pickle
import time
from collections.abc import Hashable, MutableMapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from cachetools import LRUCache

from sweep.engine.plan import Outputs, Plan, Walk
from sweep.spec.settings import Settings
from wsd_core.arrays import Floats, Ints
from wsd_core.errors import describe
from wsd_core.evaluation.judge import Judge, Verdicts
from wsd_core.evaluation.measures import Measure, columns_of

CACHE_BYTES = 256 * 2**20
SLICE_SECONDS = 2.0
"""A task hands back what is left after this long, so that slow systems are saved, and spread, as they go."""

NOT_RUN = -1
FAILED = -2
"""In `Result.outcome`, `FAILED - i` stands for `errors[i]`."""


class Job(NamedTuple):
    """What all the tasks of one system have in common."""

    plan: Plan
    measures: dict[str, Measure]

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_of(self.measures.values())


class WordData(NamedTuple):
    name: str
    inputs: Outputs
    judge: Judge


class Task(NamedTuple):
    job: str
    word: str
    """The keys under which the `Job` and the `WordData` were shared."""
    settings: Settings
    keep_verdicts: bool


class Result(NamedTuple):
    outcome: Ints
    """Per setting: its row of `scores` and `verdicts`, `NOT_RUN`, or a failure."""
    scores: Floats
    verdicts: list[Verdicts]
    errors: list[str]


class OutputCache(LRUCache[Hashable, Any]):
    """Stage outputs that later tasks may need, up to a size in bytes."""

    def __init__(self) -> None:
        super().__init__(CACHE_BYTES, getsizeof=_charge)


def _charge(output: object) -> int:
    # An output too large for the cache is the one that costs most to lose, so it may push most others out.
    return min(1024 + _size(output), CACHE_BYTES * 3 // 4)


def _size(output: object) -> int:
    if isinstance(output, np.ndarray):
        return output.nbytes
    if isinstance(output, tuple):
        is_vocabulary = type(output) is tuple and output and isinstance(output[0], str)
        return 64 * len(output) if is_vocabulary else sum(map(_size, output))
    try:
        return len(pickle.dumps(output))
    except pickle.PicklingError, TypeError, AttributeError:
        return CACHE_BYTES // 64


def perform(task: Task, job: Job, word: WordData, cache: MutableMapping[Hashable, Any]) -> Result:
    index = np.full(len(task.settings), NOT_RUN, dtype=np.int32)
    scores: list[list[float]] = []
    verdicts: list[Verdicts] = []
    errors: dict[str, int] = {}
    started, deadline = time.perf_counter(), None

    def finish(rows: Ints, outputs: Outputs) -> None:
        row = word.judge.scores(outputs)
        if task.keep_verdicts:
            verdicts.append(word.judge.verdicts(outputs))
        index[rows] = len(scores)
        scores.append(row)

    def fail(rows: Ints, error: Exception) -> None:
        index[rows] = FAILED - errors.setdefault(f"{word.name}: {describe(error)}", len(errors))

    def go_on() -> bool:
        nonlocal deadline
        now = time.perf_counter()
        # Another worker would have to repeat the way to the first result, so that time must pay off first.
        if deadline is None and (scores or errors):
            deadline = now + max(SLICE_SECONDS, 3 * (now - started))
        return deadline is None or now < deadline

    Walk(job.plan, task.settings, cache, finish, fail, go_on).run(word.inputs, task.word)
    table = np.array(scores, dtype=float).reshape(len(scores), len(job.columns))
    return Result(index, table, verdicts, list(errors))


class Executor(Protocol):
    def start(self) -> None:
        """Begin any slow start, without waiting for it. May be called again."""

    def workers(self) -> int: ...

    def capacity(self) -> int:
        """How many tasks may be submitted and not yet collected."""

    def share(self, key: str, value: object) -> None:
        """Make a value available to the tasks that name its key."""

    def submit(self, ticket: int, task: Task) -> None: ...

    def collect(self) -> tuple[int, Result]:
        """Wait for any submitted task."""

    def clear(self) -> None:
        """Drop all tasks and shared values."""

    def close(self) -> None: ...
