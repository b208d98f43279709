"""What scoring an answer file gives: its cells, and the figures that are pooled from them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wsd_core.arrays import Array
from wsd_core.corpus.keys import KeyLine
from wsd_core.evaluation.measures import Cells, Measure

if TYPE_CHECKING:
    import pandas as pd

type Figures = dict[str, float]


class Tally(NamedTuple):
    """One system's cells, with a row per word or per instance."""

    cells: Cells
    totals: Array

    def grouped(self, groups: Iterable[Sequence[int]]) -> Tally:
        """Counts, summed over each group of rows."""
        rows = list(map(list, groups))
        *sums, totals = (np.array([part[own].sum() for own in rows]) for part in (*self.cells.values(), self.totals))
        return Tally(dict(zip(self.cells, sums, strict=True)), totals)

    def figures(self, measures: Iterable[Measure], counts: Iterable[str] = (), rows: Any = slice(None)) -> Figures:
        cells, totals = {name: values[rows] for name, values in self.cells.items()}, self.totals[rows]
        figures = {measure.name: float(measure.pooled(cells, totals)) for measure in measures}
        return figures | {name: float(cells[name].sum()) for name in counts} | {"total": int(totals.sum())}

    def by_word(self, measures: Iterable[Measure], counts: Iterable[str] = ()) -> list[Figures]:
        columns = {measure.name: measure.by_word(*self) for measure in measures}
        columns |= {name: self.cells[name] for name in counts} | {"total": self.totals}
        rows = zip(*(values.tolist() for values in columns.values()), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in rows]


@dataclass(frozen=True, repr=False)
class Scores:
    """Named figures, with scores as fractions. `scores["recall"]` is short for `scores.overall["recall"]`."""

    overall: Figures
    words: dict[str, Figures]
    parts_of_speech: dict[str, Figures]
    """Of the words whose part of speech is known."""
    unknown: list[KeyLine] = field(default_factory=list)
    """Answers for instances that are not in the key."""
    repeated: list[KeyLine] = field(default_factory=list)
    """Answers for instances that an earlier line had answered."""
    baselines: dict[str, Figures] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        tally: Tally,
        words: Mapping[str, str | None],
        measures: Sequence[Measure],
        counts: Sequence[str] = (),
        **rest: Any,
    ) -> Scores:
        """`words` names the tally's rows, each with its part of speech."""
        rows = {part: [row for row, pos in enumerate(words.values()) if pos == part] for part in "nvar"}
        by_pos = {part: tally.figures(measures, counts, rows[part]) for part in rows if rows[part]}
        by_word = dict(zip(words, tally.by_word(measures, counts), strict=True))
        return cls(tally.figures(measures, counts), by_word, by_pos, **rest)

    def __getitem__(self, name: str) -> float:
        return self.overall[name]

    def __repr__(self) -> str:
        return f"<Scores {', '.join(f'{name} {value:g}' for name, value in self.overall.items())}>"

    def frame(self) -> pd.DataFrame:
        """A row per word."""
        import pandas as pd

        return pd.DataFrame([{"word": word, **figures} for word, figures in self.words.items()])

    def to_json(self) -> dict[str, Any]:
        def places(lines: list[KeyLine]) -> list[dict[str, Any]]:
            return [{"line": line.line, "word": line.word, "id": line.id} for line in lines]

        return {
            **self.overall,
            **({"baselines": self.baselines} if self.baselines else {}),
            "parts_of_speech": self.parts_of_speech,
            "words": self.words,
            "unknown": places(self.unknown),
            "repeated": places(self.repeated),
        }
