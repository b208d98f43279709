"""The results of many settings on one corpus: counts per word first, and every figure derived from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sweep.spec.settings import Settings
from wsd_core.arrays import Floats, Ints
from wsd_core.evaluation.measures import Measure


@dataclass(frozen=True)
class Scores:
    settings: Settings
    words: Sequence[str]
    totals: Ints
    """Per word, its tagged test instances."""
    cells: Mapping[str, Floats]
    """Per column of the judge, a row per word and a column per setting. NaN where a stage raised."""
    error: Ints
    """Per setting, its place in `errors`, or -1."""
    errors: Sequence[str]
    measures: Mapping[str, Measure]

    @classmethod
    def joined(cls, parts: Sequence[Scores], settings: Settings) -> Scores:
        """The parts' settings, end to end."""
        first, errors, error = parts[0], list[str](), []
        for part in parts:
            error.append(np.where(part.error < 0, -1, part.error + len(errors)))
            errors += part.errors
        cells = {name: np.hstack([part.cells[name] for part in parts]) for name in first.cells}
        return cls(settings, first.words, first.totals, cells, np.concatenate(error), errors, first.measures)

    def averaged(self, settings: Settings) -> Scores:
        """For `settings`, each of which stands here several times in a row, once per seed."""
        shape = (len(self.words), len(settings), -1)
        cells = {name: values.reshape(shape).mean(axis=2) for name, values in self.cells.items()}
        error = self.error.reshape(shape[1:]).max(axis=1)
        return replace(self, settings=settings, cells=cells, error=error)

    def take(self, rows: Ints) -> Scores:
        cells = {name: values[:, rows] for name, values in self.cells.items()}
        return replace(self, settings=self.settings.take(rows), cells=cells, error=self.error[rows])

    def messages(self) -> list[str | None]:
        return [self.errors[error] if error >= 0 else None for error in self.error.tolist()]

    def pooled(self, name: str) -> Floats:
        """A measure for each setting, over all words."""
        return self.measures[name].pooled(self.cells, self.totals)

    def summary(self) -> dict[str, Floats]:
        return {name: self.pooled(name) for name in self.measures}
