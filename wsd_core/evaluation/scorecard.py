"""What scoring an answer file gives."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from wsd_core.corpus.keys import KeyLine

if TYPE_CHECKING:
    import pandas as pd

Figures = dict[str, float]


@dataclass(frozen=True, repr=False)
class Scores:
    """Named figures, with scores as fractions. `scores["recall"]` is short for `scores.overall["recall"]`."""

    overall: Figures
    words: dict[str, Figures]
    parts_of_speech: dict[str, Figures]
    """Of the words whose part of speech is known."""
    unknown: list[KeyLine]
    """Answers for instances that are not in the key."""
    repeated: list[KeyLine]
    """Answers for instances that an earlier line had answered."""
    baselines: dict[str, Figures] = field(default_factory=dict)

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


def group_by_pos(words: dict[str, Figures], pos: dict[str, str | None]) -> dict[str, list[Figures]]:
    groups = {part: [figures for word, figures in words.items() if pos.get(word) == part] for part in "nvar"}
    return {part: group for part, group in groups.items() if group}
