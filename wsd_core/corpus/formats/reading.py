"""What a format is, what its reader is given, and what it gives back."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, repeat
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wsd_core.corpus import tables
from wsd_core.corpus.decoding import read_start, read_text
from wsd_core.corpus.model import Cell, Corpus, Instance
from wsd_core.errors import WsdError
from wsd_core.text.tags import TaggedToken, lemma_and_pos

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass
class Source:
    """A file or a DataFrame, with what the user said about how to read it."""

    path: Path
    encoding: str | None = None
    text_column: str = "text"
    word: str | None = None
    """The target of a table that has no column for it."""
    pos: str | None = None
    """Only saves time: a reader may skip the words of other parts of speech."""
    targets: Collection[str] = ()
    frame: DataFrame | None = None

    def is_named(self, *endings: str) -> bool:
        return tables.unpacked_name(self.path).endswith(endings)

    @cached_property
    def start(self) -> str:
        return read_start(self.path, self.encoding).lstrip()

    def text(self) -> str:
        return read_text(self.path, self.encoding)

    @property
    def text_columns(self) -> list[str]:
        """The columns of which a table needs at least one."""
        return ["text", "lemmas", "context"] if self.text_column == "text" else [tables.column_name(self.text_column)]

    @cached_property
    def is_table(self) -> bool:
        if self.frame is not None or self.is_named(*tables.ENDINGS):
            return True
        # Spreadsheets save tab-separated text as .txt.
        header = [tables.column_name(name) for name in self.start.partition("\n")[0].split("\t")]
        return len(header) > 1 and not {"text", "lemmas", "context"}.isdisjoint(header)

    @cached_property
    def columns(self) -> set[str]:
        """Those of a table's first row. Any other file has none, and a faulty table is left to its reader."""
        with suppress(WsdError):
            if self.is_table:
                return set(next(self.rows(only_start=True), ("", ()))[1])
        return set()

    def rows(self, *, only_start: bool = False) -> Iterator[tables.Row]:
        if self.frame is not None:
            return tables.frame_rows(self.frame.head(1) if only_start else self.frame)
        return tables.file_rows(self.path, self.encoding, self.text_columns, only_start=only_start)


class Passage(NamedTuple):
    """A stretch of running text in which words are still to be found: a paragraph, a sentence or a table's row."""

    text: str
    line: int
    """Where it starts in its file. In a table, the number of the row."""
    tokens: tuple[TaggedToken, ...] | None = None
    """Where the file has its own. The words of a contraction, such as French `du`, share one span."""
    document: str | None = None
    columns: tuple[tuple[str, Cell], ...] = ()


class Reading(NamedTuple):
    """What one file holds, in its order: the occurrences that it marks, running text, or both."""

    instances: Sequence[Instance] = ()
    place: Callable[[int], str] = str
    """Where the instance at an index stands, such as `train.xml, line 812`."""
    has_split: bool = False
    """Whether the file itself gives the splits. If not, tagged instances are `train`, and others `test`."""
    language: str | None = None
    passages: Iterable[Passage] | None = None
    """None unless it is running text. They may be read as they are taken, and only once."""


class Writer(NamedTuple):
    endings: tuple[str, ...]
    write: Callable[[Corpus, Sequence[Path], bool], None]
    """Takes a corpus, the files to write, and whether to add the analyser's lemmas where the format has room."""
    beside: tuple[str, ...] = ()
    """The endings of the files that it writes after the first."""


class Format(NamedTuple):
    name: str
    recognise: Callable[[Source], bool]
    read: Callable[[Source], Reading]
    writer: Writer | None = None
    is_corpus: bool = True
    """Whether it is made for corpora, so that the other files in its folder are taken for keys and notes."""


class Malformed(Exception):
    """A fault within one record. The reader that catches it adds the file, the line and the record's name."""


def has_pos(word: str, pos: str | None) -> bool:
    """Whether a target word passes a suffix such as `:n`."""
    return pos is None or lemma_and_pos(word)[1] == pos


def joined_tokens(
    forms: Sequence[str], tags: Sequence[str], lemmas: Sequence[str | None] | None = None
) -> tuple[str, tuple[TaggedToken, ...]]:
    """The text that the forms make with spaces between them, and its tokens."""
    lengths = list(map(len, forms))
    starts = list(accumulate(map(add, lengths, repeat(1)), initial=0))
    fields = zip(starts, map(add, starts, lengths, strict=False), tags, lemmas or repeat(None), strict=False)
    # Twice as fast as calling the class, whose constructor is written in Python.
    return " ".join(forms), tuple(map(tuple.__new__, repeat(TaggedToken), fields))
