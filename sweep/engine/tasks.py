"""The unit of work, wherever it runs: some words, each with a group of settings."""

import pickle
import time
import traceback
from collections.abc import Hashable, Iterable, Mapping, MutableMapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from cachetools import LRUCache

from sweep.engine.boundary import Boundary, generators_kept
from sweep.engine.plan import Outputs, Plan, Walk, parameter_names
from sweep.engine.reads import noting_reads, take_reads
from sweep.spec.experiment import Rules
from sweep.spec.settings import Settings
from sweep.spec.user_code import OUR_PACKAGES
from wsd_core.arrays import Ints
from wsd_core.errors import WsdError, describe
from wsd_core.evaluation.judge import Judge, Verdicts
from wsd_core.stages import Stage

CACHE_BYTES = 256 * 2**20
SLICE_SECONDS = 2.0
"""A task hands back what is left after this long, so that slow systems are saved, and spread, as they go."""

NOT_RUN = -1
FAILED = -2
"""In `Result.outcome`, `FAILED - i` stands for `failures[i]`."""

_OUR_FOLDERS = tuple(f"{Path(__file__).parents[2] / package}/" for package in OUR_PACKAGES)


class Job(NamedTuple):
    """What all the tasks of one system have in common."""

    key: str
    plan: Plan
    rules: Rules
    has_users_measure: bool

    @property
    def has_users_code(self) -> bool:
        return self.has_users_measure or bool(self.plan.seeded_by)

    @property
    def is_guarded(self) -> bool:
        """Whether it needs a process that can be watched, killed, and given resources of its own."""
        return self.has_users_code or self.rules.timeout is not None or self.rules.resources != Rules().resources


class WordData(NamedTuple):
    boundary: Boundary
    judge: Judge
    inputs: Outputs
    is_decided: bool = False
    """Whether `inputs` are its outputs already, so that the system is not called."""


class Words(NamedTuple):
    """A corpus after the leading stages. It is sent to each node once."""

    key: str
    data: Mapping[int, WordData]


class Task(NamedTuple):
    job: Job
    words: Words
    pieces: Sequence[tuple[int, Settings]]
    """Each a word, and the settings to run on it."""
    keep_verdicts: bool


class Failure(NamedTuple):
    message: str
    traceback: str | None = None

    @classmethod
    def of(cls, place: str, error: BaseException) -> Failure:
        if isinstance(error, WsdError):
            return cls(f"{place}{error}")
        report = traceback.TracebackException.from_exception(error)
        # The frames that led to the stage differ between executors.
        while len(report.stack) > 1 and is_our_file(report.stack[0].filename):
            del report.stack[0]
        return cls(f"{place}{describe(error)}", "".join(report.format()))


def is_our_file(name: str) -> bool:
    return name.startswith(_OUR_FOLDERS)


@dataclass
class Result:
    """What a task has found so far. A place is a setting's among those of all its pieces, end to end."""

    outcome: Ints
    """Per place: its row of `scores` and `verdicts`, `NOT_RUN`, or a failure."""
    scores: list[list[float]] = field(default_factory=list)
    verdicts: list[Verdicts | None] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    reads: set[str] = field(default_factory=set)
    seconds: float = 0
    lost: str = ""
    """Why the task gave nothing back at all, as when its node died."""

    @classmethod
    def empty(cls, pieces: Iterable[tuple[int, Settings]]) -> Result:
        return cls(np.full(sum(len(settings) for _, settings in pieces), NOT_RUN, dtype=np.int32))

    def entered(self, places: Ints, word: str, stage: str, n_settings: int, is_timed: bool) -> None:
        """A guarded job's stage is about to run, for that many distinct settings of its own."""

    def scored(self, places: Ints, scores: list[float], verdicts: Verdicts | None) -> None:
        self.outcome[places] = len(self.scores)
        self.scores.append(scores)
        self.verdicts.append(verdicts)

    def failed(self, places: Ints, failure: Failure) -> None:
        self.outcome[places] = FAILED - len(self.failures)
        self.failures.append(failure)

    def read(self, reads: set[str]) -> None:
        self.reads |= reads


class Executor(Protocol):
    def start(self, rules: Rules) -> None:
        """Begin any slow start, without waiting for it. May be called again."""

    def workers(self) -> int:
        """How many tasks run at once."""

    def capacity(self) -> int:
        """How many may be submitted and not yet collected."""

    def submit(self, task: Task) -> int:
        """Returns its ticket."""

    def collect(self) -> tuple[int, Result]:
        """Wait for any submitted task."""

    def clear(self) -> None:
        """Drop all tasks, and all that was kept for them."""

    def close(self) -> None: ...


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
    if isinstance(output, int | float | None):
        return 0
    if type(output) is tuple and output and isinstance(output[0], str):
        return 64 * len(output)
    if isinstance(output, tuple | list):
        return sum(map(_size, output))
    try:
        return len(pickle.dumps(output))
    except Exception:  # noqa: BLE001 - an object may refuse in any way
        return CACHE_BYTES // 64


class Performance:
    """Runs a task, and tells `result` of each step."""

    def __init__(self, task: Task, result: Result) -> None:
        self._task, self._result = task, result
        self._started, self._deadline = time.perf_counter(), float("inf")

    def run(self, cache: MutableMapping[Hashable, Any], one_by_one: bool = False) -> Result:
        job, words = self._task.job, self._task.words
        enter = self._enter if job.is_guarded else None
        self._first = 0
        with generators_kept() if job.has_users_code else nullcontext():
            for number, settings in self._task.pieces:
                if not self._go_on():
                    break
                self._settings = settings
                word = self._word = words.data[number]
                plan = job.plan._replace(word_stages=[]) if word.is_decided else job.plan
                steps = self._finish, self._fail, word.boundary, job.rules.seed, self._go_on, enter, one_by_one
                Walk(plan, self._settings, cache, *steps).run(word.inputs, (words.key, number))
                self._first += len(self._settings)
        self._result.seconds = time.perf_counter() - self._started
        return self._result

    def _enter(self, rows: Ints, stage: Stage) -> None:
        n_settings = len(self._settings.branches(parameter_names([stage]), rows))
        # Compiling our kernels is no fault of a user's system.
        is_timed = not stage.is_built_in or not self._task.job.plan.seeded_by
        self._result.entered(
            self._first + rows, self._word.boundary.word, f"the stage {stage.name}", n_settings, is_timed
        )

    def _finish(self, rows: Ints, outputs: Outputs) -> None:
        places, judge, job = self._first + rows, self._word.judge, self._task.job
        verdicts = None
        if job.is_guarded:
            self._result.entered(places, self._word.boundary.word, "a measure", 1, job.has_users_measure)
        with noting_reads() if job.has_users_measure else nullcontext():
            scores = judge.scores(outputs)
        if self._task.keep_verdicts:
            verdicts = judge.verdicts(outputs)
        if job.has_users_code and (reads := take_reads()):
            self._result.read(reads)
        self._result.scored(places, scores, verdicts)
        self._start_the_clock()

    def _fail(self, rows: Ints, error: BaseException) -> None:
        self._result.failed(self._first + rows, Failure.of(f"{self._word.boundary.word}: ", error))
        self._start_the_clock()

    def _start_the_clock(self) -> None:
        if self._deadline == float("inf"):
            # Another worker would have to repeat the way to the first result, so that time must pay off first.
            now = time.perf_counter()
            self._deadline = now + max(SLICE_SECONDS, 3 * (now - self._started))

    def _go_on(self) -> bool:
        return time.perf_counter() < self._deadline
