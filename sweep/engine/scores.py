"""The results of many settings on one corpus: numbers per word first, and every figure derived from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sweep.engine.tasks import Failure
from sweep.spec.settings import Settings
from wsd_core.arrays import Flags, Floats, Ints
from wsd_core.evaluation.measures import Cells, Measure


@dataclass(frozen=True)
class Scores:
    settings: Settings
    words: Sequence[str]
    totals: Ints
    """Per word, its tagged test instances."""
    by_seed: Cells
    """For each column of the judge, an array by word, setting and seed. NaN where a setting did not run, or failed."""
    error: Ints
    """Per setting, its place in `failures`, or -1."""
    failures: Sequence[Failure]
    measures: Mapping[str, Measure]

    @classmethod
    def joined(cls, parts: Sequence[Scores], settings: Settings) -> Scores:
        """The parts' settings, end to end."""
        failures, error = list[Failure](), []
        for part in parts:
            error.append(np.where(part.error < 0, -1, part.error + len(failures)))
            failures += part.failures
        by_seed = {name: np.hstack([part.by_seed[name] for part in parts]) for name in parts[0].by_seed}
        return replace(parts[0], settings=settings, by_seed=by_seed, error=np.concatenate(error), failures=failures)

    def take(self, rows: Ints | Sequence[int]) -> Scores:
        rows = np.asarray(rows)
        by_seed = {name: values[:, rows] for name, values in self.by_seed.items()}
        return replace(self, settings=self.settings.take(rows), by_seed=by_seed, error=self.error[rows])

    def on_words(self, words: Ints) -> Scores:
        by_seed = {name: values[words] for name, values in self.by_seed.items()}
        return replace(self, words=[self.words[word] for word in words], totals=self.totals[words], by_seed=by_seed)

    @cached_property
    def cells(self) -> Cells:
        """By word and setting: the mean over seeds, from which every score is pooled."""
        return {
            name: cells.mean(axis=2) if cells.shape[2] > 1 else cells[..., 0] for name, cells in self.by_seed.items()
        }

    @cached_property
    def n_words(self) -> Ints:
        """Per setting, how many words it has a result for."""
        return np.count_nonzero(~np.isnan(self.cells["correct"]), axis=0)

    @property
    def dropped(self) -> Flags:
        """The settings that a race left behind."""
        return (self.n_words < len(self.words)) & (self.error < 0)

    @property
    def errors(self) -> list[str]:
        return [self.failures[error].message for error in np.unique(self.error[self.error >= 0])]

    def failure(self, row: int) -> Failure | None:
        return self.failures[self.error[row]] if self.error[row] >= 0 else None

    def pooled(self, name: str) -> Floats:
        """A measure for each setting, over all words. NaN for one that lacks a word."""
        return self.measures[name].pooled(self.cells, self.totals)

    def pooled_by_seed(self, name: str) -> Floats:
        """A row per setting, and a column per seed."""
        return self.measures[name].pooled(self.by_seed, self.totals)

    def spread(self, name: str) -> Floats:
        """The sample standard deviation of each setting's score over its seeds."""
        scores = self.pooled_by_seed(name)
        return scores.std(axis=1, ddof=1) if scores.shape[1] > 1 else np.full(len(scores), np.nan)

    def summary(self) -> dict[str, Floats]:
        return {name: self.pooled(name) for name in self.measures}
