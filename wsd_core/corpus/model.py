"""What every reader produces: instances, gathered in a corpus."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any, Literal, NamedTuple

from wsd_core.text.tags import TaggedToken as TaggedToken
from wsd_core.text.tags import lemma_and_pos as lemma_and_pos

type Cell = bool | int | float | str | None
type Split = Literal["train", "test", "base"]
SPLITS: tuple[Split, ...] = ("train", "test", "base")


class Instance(NamedTuple):
    """One occurrence of a target word."""

    id: str
    word: str
    """The target as the corpus names it, such as `bank.n` or `bank`."""
    text: str
    split: Split
    senses: tuple[str, ...] = ()
    head: tuple[int, int] | None = None
    """The target's span in `text`. Without one, the analyser looks for the word."""
    document: str | None = None
    """None unless the source names a real document."""
    lemmas: tuple[str, ...] | None = None
    """The content words, to be taken just as given."""
    tokens: tuple[TaggedToken, ...] | None = None
    columns: tuple[tuple[str, Cell], ...] = ()
    """The source's other facts about it, as (name, value): a row's other columns, a document's attributes."""
    weights: tuple[float, ...] = ()
    """One for each of `senses`, where the key grades them."""


def records[R: tuple[Any, ...]](kind: type[R], *columns: Iterable[Any]) -> list[R]:
    """Named tuples from a column for each field, without a Python call for each. Columns may be endless."""
    return list(map(tuple.__new__, repeat(kind), zip(*columns, strict=False)))


@dataclass(frozen=True)
class Corpus:
    name: str
    instances: tuple[Instance, ...]
    language: str = "en"
    stopwords: frozenset[str] | None = None
    """Replaces the language's own stop list."""
    notes: tuple[str, ...] = ()
    """What the user must be told about how it was read, such as a split that we made."""
    files: tuple[Path, ...] = ()
    """All that it was read from, keys included, so that no output replaces one."""
    has_split: bool = True
    """False where its source has no test split, so that we drew one."""

    def __repr__(self) -> str:
        return f"<Corpus {self.name}: {len(self.instances):,} instances, language {self.language}>"
