"""Scoring settings on a corpus: recall what is stored, cut the rest into tasks, and gather their results."""

import itertools
import math
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from sweep.engine.plan import CorpusStages, Plan, parameter_names
from sweep.engine.scores import Scores
from sweep.engine.tasks import FAILED, NOT_RUN, Executor, Job, Result, Task, WordData
from sweep.spec.objectives import reported
from sweep.spec.settings import Settings
from wsd_core.arrays import Flags, Floats, Ints
from wsd_core.corpus.contexts import Word
from wsd_core.errors import WsdError, describe
from wsd_core.evaluation.judge import Judge, Verdicts
from wsd_core.evaluation.measures import Measure
from wsd_core.stages import System

MOST_SETTINGS_PER_TASK = 250_000
TASKS_PER_WORKER = 4


class ResultStore(Protocol):
    """Where results are kept as they arrive: see `Checkpoint`."""

    def recall(self, keys: Ints) -> Iterator[tuple[int, Ints, Floats]]: ...
    def add_batch(self, keys: Ints) -> str: ...
    def add(self, batch: str, word: int, rows: Ints, index: Ints, scores: Floats) -> None: ...


class _Piece(NamedTuple):
    word: int
    data_key: str
    rows: Ints
    error: str | None = None
    """What a leading stage raised for these settings, which then need no task."""


class Scheduler:
    """One system on one corpus. With `seeds`, a setting's result is its mean over those values of `seed`."""

    def __init__(
        self,
        system: System,
        words: Sequence[Word],
        executor: Executor,
        measures: Sequence[Measure] = (),
        seeds: Sequence[int] = (),
        checkpoint: ResultStore | None = None,
    ) -> None:
        self.words, self._executor, self._seeds, self._checkpoint = words, executor, seeds, checkpoint
        wanted = ["answers", *system.figures, *(["clusters"] if system.induces else [])]
        self._job = Job(Plan.of(system, wanted), reported(system, measures))
        self._corpus_stages = CorpusStages(self._job.plan, words)
        self._key = uuid.uuid4().hex
        self._shared: set[str] = set()
        self.computed = 0
        """How many (setting, word) results were not recalled."""

    def score(self, settings: Settings, advance: Callable[[int], object] = lambda cells: None) -> Scores:
        """`advance` is told how many more (setting, word, seed) results there are."""
        return self._score(settings, advance, verdicts=None)

    def examine(self, settings: Settings) -> tuple[Scores, list[list[list[Verdicts]]]]:
        """The scores, and the verdicts by setting, word and seed. A word that failed has fewer, or none."""
        found: dict[tuple[int, int], Verdicts] = {}
        scores = self._score(settings, lambda cells: None, found)
        repeats = len(self._seeds) or 1
        return scores, [
            [
                [found[cell] for seed in range(repeats) if (cell := (word, row * repeats + seed)) in found]
                for word in range(len(self.words))
            ]
            for row in range(len(settings))
        ]

    def _score(
        self,
        settings: Settings,
        advance: Callable[[int], object],
        verdicts: dict[tuple[int, int], Verdicts] | None,
    ) -> Scores:
        seeded = settings.crossed("seed", self._seeds) if self._seeds else settings
        cells = np.full((len(self._job.columns), len(self.words), len(seeded)), np.nan)
        missing = np.ones(cells.shape[1:], dtype=bool)
        # Of several errors a setting shows its first word's, whichever task ended first.
        error, error_word = np.full(len(seeded), -1), np.full(len(seeded), len(self.words))
        errors: list[str] = []
        checkpoint = self._checkpoint if verdicts is None else None
        if checkpoint:
            keys = seeded.keys()
            for word, rows, stored in checkpoint.recall(keys):
                cells[:, word, rows], missing[word, rows] = stored.T, False
            advance(missing.size - int(missing.sum()))
            batch = checkpoint.add_batch(keys) if missing.any() else ""

        for (word, _, rows, _), result in self._results(seeded, self._pieces(seeded, missing), verdicts is not None):
            done = result.outcome >= 0
            index = result.outcome[done]
            for column, values in zip(cells, result.scores.T, strict=True):
                column[word, rows[done]] = values[index]
            if checkpoint and len(index):
                checkpoint.add(batch, word, rows[done], index, result.scores)
            if verdicts is not None:
                verdicts |= {(word, row): result.verdicts[i] for row, i in zip(rows[done], index, strict=True)}
            if result.errors:
                failed = (result.outcome <= FAILED) & (word < error_word[rows])
                error[rows[failed]], error_word[rows[failed]] = (
                    len(errors) + FAILED - result.outcome[failed],
                    word,
                )
                errors += result.errors
            ran = int(np.count_nonzero(result.outcome != NOT_RUN))
            self.computed += ran
            advance(ran)

        names = [word.contexts.word for word in self.words]
        totals = np.array([sum(map(bool, word.gold)) for word in self.words])
        scores = Scores(
            seeded, names, totals, dict(zip(self._job.columns, cells, strict=True)), error, errors, self._job.measures
        )
        return scores.averaged(settings) if self._seeds else scores

    def _results(
        self, settings: Settings, pieces: Iterator[_Piece], keep_verdicts: bool
    ) -> Iterator[tuple[_Piece, Result]]:
        running: dict[int, _Piece] = {}
        left_over, tickets = deque[_Piece](), itertools.count()
        while True:
            while not running or len(running) < self._executor.capacity():
                piece = left_over.popleft() if left_over else next(pieces, None)
                if piece is None:
                    break
                if piece.error:
                    no_scores = np.empty((0, len(self._job.columns)))
                    yield piece, Result(np.full(len(piece.rows), FAILED), no_scores, [], [piece.error])
                    continue
                running[ticket := next(tickets)] = piece
                self._executor.submit(ticket, Task(self._key, piece.data_key, settings.take(piece.rows), keep_verdicts))
            if not running:
                return
            ticket, result = self._executor.collect()
            piece = running.pop(ticket)
            if len(rest := piece.rows[result.outcome == NOT_RUN]):
                left_over.extend(piece._replace(rows=rows) for rows in self._cut(settings, rest, 2))
            yield piece, result

    def _pieces(self, settings: Settings, missing: Flags) -> Iterator[_Piece]:
        """Largest word first, and a word that is a large share of the work in several pieces."""
        work = missing.sum(axis=1) * [len(word.contexts) for word in self.words]
        if not work.any():
            return
        self._executor.start()
        leading = parameter_names(self._job.plan.corpus_stages)
        for branch in settings.branches(leading, np.flatnonzero(missing.any(axis=0))):
            try:
                inputs = self._corpus_stages.inputs(settings.setting(branch[0]))
            except WsdError:
                raise
            except Exception as error:  # noqa: BLE001 - a failed setting is a result
                for word, is_missing in enumerate(missing):
                    yield _Piece(word, "", branch[is_missing[branch]], describe(error))
                continue
            self._share(self._key, lambda: self._job)
            workers = self._executor.workers()
            for word in np.argsort(-work, kind="stable").tolist():
                if not len(rows := branch[missing[word, branch]]):
                    continue
                key = f"{self._key}/{word}/{[settings.value(name, branch[0]) for name in leading]}"
                self._share(key, lambda: self._word_data(word, inputs[word]))  # noqa: B023 - called at once
                share = work[word] / work.sum() * len(rows) / missing[word].sum()
                fair = round(share * workers * TASKS_PER_WORKER) if workers > 1 else 1
                for part in self._cut(settings, rows, max(fair, math.ceil(len(rows) / MOST_SETTINGS_PER_TASK))):
                    yield _Piece(word, key, part)

    def _cut(self, settings: Settings, rows: Ints, n_pieces: int) -> list[Ints]:
        """About `n_pieces` equal parts, cut as near the root as can be, so that they share the least."""
        if n_pieces == 1:
            return [rows]
        stages = self._job.plan.word_stages
        starts: Ints = np.zeros(1, dtype=np.int64)
        for depth, stage in enumerate(stages):
            if stage.parameters and len(starts) < n_pieces:
                rows, starts = settings.sorted_by(parameter_names(stages[: depth + 1]), rows)
        targets = np.arange(1, n_pieces) * len(rows) / n_pieces
        cuts = np.unique(starts[starts.searchsorted(targets).clip(max=len(starts) - 1)])
        return np.split(rows, cuts[cuts > 0])

    def _share(self, key: str, make: Callable[[], object]) -> None:
        if key not in self._shared:
            self._executor.share(key, make())
            self._shared.add(key)

    def _word_data(self, word: int, inputs: dict[str, object]) -> WordData:
        return WordData(self.words[word].contexts.word, inputs, Judge(self.words[word], [*self._job.measures.values()]))
