"""The results of many settings on one corpus: counts per word first, and every figure derived from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sweep.spec.settings import Settings
from wsd_core.arrays import Floats, Ints
from wsd_core.evaluation.credit import ratio
from wsd_core.evaluation.judge import WORD_MEASURES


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

    @classmethod
    def joined(cls, parts: Sequence[Scores], settings: Settings) -> Scores:
        """The parts' settings, end to end."""
        first, errors, error = parts[0], list[str](), []
        for part in parts:
            error.append(np.where(part.error < 0, -1, part.error + len(errors)))
            errors += part.errors
        cells = {name: np.hstack([part.cells[name] for part in parts]) for name in first.cells}
        return cls(settings, first.words, first.totals, cells, np.concatenate(error), errors)

    def averaged(self, settings: Settings) -> Scores:
        """For `settings`, each of which stands here several times in a row, once per seed."""
        shape = (len(self.words), len(settings), -1)
        cells = {name: values.reshape(shape).mean(axis=2) for name, values in self.cells.items()}
        error = self.error.reshape(shape[1:]).max(axis=1)
        return Scores(settings, self.words, self.totals, cells, error, self.errors)

    def take(self, rows: Ints) -> Scores:
        cells = {name: values[:, rows] for name, values in self.cells.items()}
        return Scores(self.settings.take(rows), self.words, self.totals, cells, self.error[rows], self.errors)

    def messages(self) -> list[str | None]:
        return [self.errors[error] if error >= 0 else None for error in self.error.tolist()]

    def fraction(self, name: str) -> tuple[Floats, Floats]:
        """A figure's numerator and denominator for each word and setting."""
        totals = self.totals[:, None].astype(float)
        if name == "precision":
            return self.cells["correct"], self.cells["attempted"]
        if name in ("recall", "coverage"):
            return self.cells["correct" if name == "recall" else "attempted"], totals
        if name in WORD_MEASURES:
            return self.cells[name] * totals, totals
        return self.cells[name], np.ones_like(totals)

    def pooled(self, name: str) -> Floats:
        """A figure for each setting, over all words."""
        # Word by word, so that a setting's sum does not depend on how many settings there are.
        numerator, denominator = (sum(part[1:], start=part[0]) for part in self.fraction(name))
        return ratio(numerator, denominator)

    def summary(self) -> dict[str, Floats]:
        names = [
            "precision",
            "recall",
            "coverage",
            *(n for n in self.cells if n not in ("correct", "attempted")),
        ]
        return {name: self.pooled(name) for name in names}
