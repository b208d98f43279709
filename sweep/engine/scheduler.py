"""Scoring settings on a corpus: recall what is stored, pack the rest into tasks, and gather their results.

Words run largest first. A setting that fails shows its first failure in that order, and is not run on later words.
"""

import logging
import math
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Protocol

import numpy as np

from sweep.engine.boundary import Boundary
from sweep.engine.plan import FAILURES, CorpusStages, Outputs, Plan, parameter_names
from sweep.engine.reads import take_reads
from sweep.engine.scores import Scores
from sweep.engine.tasks import FAILED, NOT_RUN, Executor, Failure, Job, Result, Task, WordData, Words
from sweep.spec.experiment import Rules
from sweep.spec.objectives import is_built_in, reported
from sweep.spec.settings import Settings
from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Word
from wsd_core.errors import WsdError
from wsd_core.evaluation.judge import Judge, Verdicts
from wsd_core.evaluation.measures import Measure, columns_of
from wsd_core.stages import Setting, System
from wsd_core.systems.baselines import most_frequent_sense, one_cluster

log = logging.getLogger(__name__)

MOST_SETTINGS_PER_PIECE = 250_000
PIECES_PER_WORKER = 4
TASK_SECONDS = (0.01, 0.25)
"""Small pieces are packed into tasks of about this long. Ray spends a millisecond or two on each."""
WORD_OVERHEAD = 20
"""A word costs about as much as its contexts and this many more."""
MOST_LOSSES = 3
PATIENCE_SECONDS = 120


class Probe(NamedTuple):
    """One stored result, with all that is needed to compute it again."""

    setting: Setting
    word: int
    scores: list[float]


class ResultStore(Protocol):
    """Where results are kept as they arrive: see `Checkpoint`."""

    def recall(self, keys: Ints) -> Iterator[tuple[Ints, Floats]]: ...
    def add(self, keys: Ints, cells: Ints, index: Ints, scores: Floats, probe: Probe) -> None: ...
    def note(self, reads: set[str]) -> None: ...


class Sheet:
    """Some settings' results, as they come in. Cell `word * len(seeded) + row` is one seeded setting on one word."""

    def __init__(self, settings: Settings, seeded: Settings, n_columns: int, n_words: int, keep_verdicts: bool) -> None:
        self.settings, self.seeded = settings, seeded
        self.values = np.full((n_columns, n_words, len(seeded)), np.nan)
        self.known, self.wanted = np.zeros((2, n_words, len(seeded)), dtype=bool)
        self.verdicts: dict[int, Verdicts | None] | None = {} if keep_verdicts else None
        self.failures: list[Failure] = []
        self.failure, self.failed_at = np.full(len(seeded), -1), np.full(len(seeded), n_words)
        """Per seeded setting: its first failure, and that word's turn."""
        self.keys: Ints | None = None
        self.awaited = 0

    def fill(self, cells: Ints, index: Ints, scores: Floats) -> None:
        for column, values in zip(self.values, scores.T, strict=True):
            column.ravel()[cells] = values[index]
        self.known.ravel()[cells] = True

    def fail(self, turn: int, rows: Ints, failure: Failure) -> None:
        rows = rows[turn < self.failed_at[rows]]
        self.failure[rows], self.failed_at[rows] = len(self.failures), turn
        self.failures.append(failure)


class _Piece(NamedTuple):
    sheet: Sheet
    words: Words
    word: int
    rows: Ints
    parts: int = 1
    """Into how many it is still to be cut."""
    losses: int = 0


class Scheduler:
    """One system on one corpus."""

    def __init__(
        self,
        system: System,
        words: Sequence[Word],
        executor: Executor,
        measures: Sequence[Measure] = (),
        rules: Rules = Rules(),  # noqa: B008 - it cannot be changed
        store: ResultStore | None = None,
        advance: Callable[[int], object] = lambda n_cells: None,
    ) -> None:
        """`advance` is told how many more (setting, word, seed) results there are."""
        self.words, self._system, self._executor, self._store, self.advance = words, system, executor, store, advance
        self._measures = reported(system, measures)
        self._columns = columns_of(self._measures.values())
        plan = Plan.of(system, ["answers", *system.figures, *(["clusters"] if system.induces else [])])
        self._job = Job(uuid.uuid4().hex, plan, rules, has_users_measure=not all(map(is_built_in, measures)))
        self._large = [number for number, word in enumerate(words) if len(word.contexts) >= rules.min_contexts]
        self._corpus_stages = CorpusStages(plan, [words[number] for number in self._large], rules.seed)
        self._prepared: dict[str, Words] = {}
        self.totals = np.array([sum(map(bool, word.gold)) for word in words])
        self._sizes = np.array([len(word.contexts) + WORD_OVERHEAD for word in words])
        self._order = np.argsort(-self._sizes, kind="stable")
        self._turns = self._order.argsort()
        self._queue, self._running = deque[_Piece](), dict[int, list[_Piece]]()
        self._queued_work, self._seconds_per_work = 0, math.inf
        self.reads: set[str] = set()
        """What the system has read: see `reads`."""
        self.computed = 0
        """How many (setting, word) results were not recalled."""

    def score(self, settings: Settings) -> Scores:
        return self.finish(self.request(self.sheet(settings)))

    def examine(self, settings: Settings) -> tuple[Scores, list[list[list[Verdicts]]]]:
        """The scores, and the verdicts by setting, word and seed. A word that failed has fewer, or none."""
        sheet = self.sheet(settings, keep_verdicts=True)
        scores, found = self.finish(self.request(sheet)), sheet.verdicts or {}
        cells = np.arange(sheet.known.size).reshape(len(self.words), len(settings), -1).swapaxes(0, 1).tolist()
        return scores, [[[one for cell in word if (one := found.get(cell))] for word in row] for row in cells]

    def reproduces(self, probes: Sequence[Probe]) -> bool:
        """Whether these results, whose settings include any seed, come out the same now."""
        settings = Settings.of([probe.setting for probe in probes])
        sheet = Sheet(settings, settings, len(self._columns), len(self.words), keep_verdicts=False)
        for row, probe in enumerate(probes):
            self.request(sheet, np.array([probe.word]), np.array([row]))
        self.finish(sheet)
        found = sheet.values[:, [probe.word for probe in probes], range(len(probes))].T
        return np.allclose(found, [probe.scores for probe in probes], rtol=1e-9, atol=1e-12, equal_nan=True)

    def sheet(self, settings: Settings, keep_verdicts: bool = False) -> Sheet:
        """A sheet that holds what is stored. Nothing runs before `request`."""
        seeds = self._job.rules.seeds
        seeded = settings.crossed("seed", seeds) if seeds else settings
        sheet = Sheet(settings, seeded, len(self._columns), len(self.words), keep_verdicts)
        if self._store and not keep_verdicts:
            sheet.keys = seeded.keys()
            for cells, scores in self._store.recall(sheet.keys):
                sheet.fill(cells, np.arange(len(cells)), scores)
        return sheet

    def request(self, sheet: Sheet, words: Ints | None = None, rows: Ints | None = None) -> Sheet:
        """Start these of its settings on these words, by default all on all, and do not wait for them."""
        words = self._order if words is None else words[self._turns[words].argsort()]
        repeats = len(sheet.seeded) // len(sheet.settings)
        rows = np.arange(len(sheet.seeded)) if rows is None else (rows[:, None] * repeats + np.arange(repeats)).ravel()
        is_all = len(words) * len(rows) == sheet.wanted.size
        sheet.wanted[... if is_all else np.ix_(words, rows)] = True
        n_missing = len(rows) - np.count_nonzero(
            sheet.known[words] if is_all else sheet.known[np.ix_(words, rows)], axis=1
        )
        self.advance(len(words) * len(rows) - int(n_missing.sum()))
        if not (all_work := int(n_missing @ self._sizes[words])):
            return sheet
        self._executor.start(self._job.rules)
        leading = parameter_names(self._job.plan.corpus_stages)
        for branch in sheet.seeded.branches(leading, rows):
            if n_missing.min() < len(rows) and sheet.known[np.ix_(words, branch)].all():
                continue
            prepared = self._prepare({name: sheet.seeded.value(name, branch[0]) for name in leading})
            if isinstance(prepared, Failure):
                sheet.fail(-1, branch, prepared)
                continue
            workers = self._executor.workers()
            for word, missing in zip(words.tolist(), n_missing.tolist(), strict=True):
                left = branch if missing == len(rows) else branch[~sheet.known[word, branch]]
                # A word that is a large share of the work is shared out, though its parts repeat some of it.
                fair = (
                    round(len(left) * self._sizes[word] / all_work * workers * PIECES_PER_WORKER) if workers > 1 else 1
                )
                self._enqueue(
                    _Piece(sheet, prepared, word, left, max(fair, math.ceil(len(left) / MOST_SETTINGS_PER_PIECE)))
                )
        self._submit()
        return sheet

    def finish(self, sheet: Sheet) -> Scores:
        """Wait for all that was requested of `sheet`, and go on with other sheets meanwhile."""
        self._submit()
        while sheet.awaited:
            with self._naming_slow_tasks():
                ticket, result = self._executor.collect()
            self._receive(self._running.pop(ticket), result)
            self._submit()
        # What a setting shows must not depend on what happened to be stored, or to have run already.
        hidden = sheet.known & ~sheet.wanted
        if sheet.failures:
            hidden |= self._turns[:, None] > sheet.failed_at
        values = np.where(hidden, np.nan, sheet.values) if hidden.any() else sheet.values
        shape = len(sheet.settings), -1
        by_seed = dict(zip(self._columns, values.reshape(len(values), len(self.words), *shape), strict=True))
        first = sheet.failed_at.reshape(shape).argmin(axis=1)
        error = sheet.failure.reshape(shape)[np.arange(len(first)), first]
        names = [word.contexts.word for word in self.words]
        return Scores(sheet.settings, names, self.totals, by_seed, error, sheet.failures, self._measures)

    def _prepare(self, leading: Setting) -> Words | Failure:
        """Every word's inputs, for these values of the leading stages' parameters."""
        if (key := f"{self._job.key}/{leading}") not in self._prepared:
            try:
                inputs = dict(zip(self._large, self._corpus_stages.inputs(leading), strict=True))
            except FAILURES as error:
                # Ours refuse what no setting could mend, such as a model that cannot be had.
                if isinstance(error, WsdError) and all(stage.is_built_in for stage in self._job.plan.corpus_stages):
                    raise
                return Failure.of("", error)
            self._note(take_reads())
            data = {number: self._word_data(word, inputs.get(number)) for number, word in enumerate(self.words)}
            self._prepared[key] = Words(key, data)
        return self._prepared[key]

    def _note(self, reads: set[str]) -> None:
        self.reads |= reads
        if self._store and reads:
            self._store.note(reads)

    def _word_data(self, word: Word, inputs: Outputs | None) -> WordData:
        shared = Boundary.of(word, self._system.figures), Judge(word, [*self._measures.values()])
        if inputs is not None:
            return WordData(*shared, inputs)
        clusters = {"clusters": one_cluster(word.contexts)} if self._system.induces else {}
        decided = {"answers": most_frequent_sense(word.training), **clusters, **dict.fromkeys(self._system.figures, 0)}
        return WordData(*shared, decided, is_decided=True)

    def _work(self, piece: _Piece) -> int:
        return len(piece.rows) * int(self._sizes[piece.word])

    def _enqueue(self, piece: _Piece, first: bool = False) -> None:
        if len(piece.rows):
            (self._queue.appendleft if first else self._queue.append)(piece)
            piece.sheet.awaited += 1
            self._queued_work += self._work(piece)

    def _submit(self) -> None:
        # Behind a task that hangs, a queued one would wait out the same timeout for the same setting.
        while self._queue and len(self._running) < (
            self._executor.workers() if self._job.rules.timeout else self._executor.capacity()
        ):
            if pieces := self._pack():
                sheet = pieces[0].sheet
                taken = {id(piece.rows): piece.rows for piece in pieces}
                settings = {key: sheet.seeded.take(rows) for key, rows in taken.items()}
                listed = [(piece.word, settings[id(piece.rows)]) for piece in pieces]
                ticket = self._executor.submit(Task(self._job, pieces[0].words, listed, sheet.verdicts is not None))
                self._running[ticket] = pieces

    def _pack(self) -> list[_Piece]:
        """The next task's pieces. Tasks shrink as the work runs out, so that the workers end together."""
        seconds = np.clip(self._queued_work * self._seconds_per_work / self._executor.workers(), *TASK_SECONDS)
        room, pieces = seconds / self._seconds_per_work, list[_Piece]()
        while self._queue and (not pieces or (room > 0 and _may_join(pieces[0], self._queue[0]))):
            piece = self._queue.popleft()
            piece.sheet.awaited -= 1
            self._queued_work -= self._work(piece)
            if piece.sheet.failures:
                piece = piece._replace(rows=piece.rows[self._turns[piece.word] < piece.sheet.failed_at[piece.rows]])
            if piece.parts > 1 and len(piece.rows) > 1:
                for rows in reversed(self._cut(piece)):
                    self._enqueue(piece._replace(rows=rows, parts=1), first=True)
            elif len(piece.rows):
                piece.sheet.awaited += 1
                pieces.append(piece)
                room -= self._work(piece)
        return pieces

    def _cut(self, piece: _Piece) -> list[Ints]:
        """About equal parts, cut as near the root as can be, so that they share the least."""
        rows, stages = piece.rows, self._job.plan.word_stages
        starts: Ints = np.zeros(1, dtype=np.int64)
        for depth, stage in enumerate(stages):
            if stage.parameters and len(starts) < piece.parts:
                rows, starts = piece.sheet.seeded.sorted_by(parameter_names(stages[: depth + 1]), rows)
        targets = np.arange(1, piece.parts) * len(rows) / piece.parts
        cuts = np.unique(starts[starts.searchsorted(targets).clip(max=len(starts) - 1)])
        return np.split(rows, cuts[cuts > 0])

    def _receive(self, pieces: list[_Piece], result: Result) -> None:
        sheet, outcome = pieces[0].sheet, result.outcome
        sheet.awaited -= len(pieces)
        self._note(result.reads)
        done = outcome >= 0
        if done.any():
            cells = np.concatenate([piece.word * len(sheet.seeded) + piece.rows for piece in pieces])[done]
            self._keep(sheet, cells, outcome[done], result)
        if not done.all():
            ends = np.cumsum([len(piece.rows) for piece in pieces])
            for piece, own in reversed([*zip(pieces, np.split(outcome, ends[:-1]), strict=True)]):
                for failure in np.unique(own[own <= FAILED]):
                    sheet.fail(self._turns[piece.word], piece.rows[own == failure], result.failures[FAILED - failure])
                if result.lost:
                    self._retry(piece, result.lost, was_alone=len(outcome) == 1)
                else:
                    parts = 2 if (own != NOT_RUN).any() and self._executor.workers() > 1 else 1
                    self._enqueue(piece._replace(rows=piece.rows[own == NOT_RUN], parts=parts), first=True)
        if ran := int(np.count_nonzero(outcome != NOT_RUN)):
            self._seconds_per_work = max(result.seconds, 1e-6) / (sum(map(self._work, pieces)) * ran / len(outcome))
            self.computed += ran
            self.advance(ran)

    def _keep(self, sheet: Sheet, cells: Ints, index: Ints, result: Result) -> None:
        scores = np.asarray(result.scores, dtype=float)
        sheet.fill(cells, index, scores)
        if sheet.verdicts is not None:
            sheet.verdicts |= {cell: result.verdicts[row] for cell, row in zip(cells.tolist(), index, strict=True)}
        if self._store and sheet.keys is not None:
            place = int(sheet.keys[cells[0] % len(sheet.seeded)] + np.uint64(cells[0] // len(sheet.seeded))) % len(
                cells
            )
            word, row = divmod(int(cells[place]), len(sheet.seeded))
            self._store.add(
                sheet.keys, cells, index, scores, Probe(sheet.seeded.setting(row), word, scores[index[place]].tolist())
            )

    def _retry(self, piece: _Piece, reason: str, was_alone: bool) -> None:
        """In halves, until the setting that is to blame, if any is, has been lost several times on its own."""
        if was_alone and piece.losses >= MOST_LOSSES:
            word = self.words[piece.word].contexts.word
            piece.sheet.fail(self._turns[piece.word], piece.rows, Failure(f"{word}: {reason}"))
            return
        for rows in np.array_split(piece.rows, 2):
            self._enqueue(piece._replace(rows=rows, losses=piece.losses + 1 if was_alone else 1), first=True)

    @contextmanager
    def _naming_slow_tasks(self) -> Iterator[None]:
        """Without a timeout nothing ends a hang, but the user can be told where it is."""
        if not self._job.has_users_code or self._job.rules.timeout:
            yield
            return
        timer = threading.Timer(PATIENCE_SECONDS, self._name_slow_task, [next(iter(self._running.values()))[0]])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _name_slow_task(self, piece: _Piece) -> None:
        settings = "; ".join(str(piece.sheet.seeded.setting(row)) for row in piece.rows[:3])
        log.warning(
            "No result for %d seconds from the task that begins with %s and %s. If it hangs, set timeout: that "
            "fails the one setting, and shows where it stood.",
            *(PATIENCE_SECONDS, self.words[piece.word].contexts.word, settings),
        )


def _may_join(first: _Piece, other: _Piece) -> bool:
    return first.sheet is other.sheet and first.words is other.words and not (first.losses or other.losses)
