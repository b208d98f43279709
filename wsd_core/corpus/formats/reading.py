"""What a format is, what its reader is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from wsd_core.corpus import tables
from wsd_core.corpus.decoding import read_start, read_text
from wsd_core.corpus.formats.markup import after_prolog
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
    frame: DataFrame | None = None

    def is_named(self, *endings: str) -> bool:
        return tables.unpacked_name(self.path).endswith(endings)

    @cached_property
    def start(self) -> str:
        return read_start(self.path, self.encoding).lstrip()

    @cached_property
    def markup(self) -> str:
        """How it starts after any XML declaration, DTD and comments. Empty unless it starts with a tag."""
        if not self.start.startswith("<"):
            return ""
        # A DTD may be longer than the start.
        return after_prolog(self.text() if "<!ENTITY" in self.start or "<!ELEMENT" in self.start else self.start)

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
        return len(header) > 1 and not {"text", "lemmas", "context", *self.text_columns}.isdisjoint(header)

    @cached_property
    def columns(self) -> set[str]:
        """A table's names, whether in its first line or under a title. A faulty table is left to its reader."""
        if self.frame is not None:
            return set(map(tables.column_name, self.frame.columns))
        names: set[str] = set()
        for wanted in (self.text_columns, []) if self.is_table else ():
            with suppress(WsdError, StopIteration):
                names.update(next(tables.file_rows(self.path, self.encoding, wanted, only_start=True))[1])
        return names

    def rows(self) -> Iterator[tables.Row]:
        if self.frame is not None:
            return tables.frame_rows(self.frame)
        return tables.file_rows(self.path, self.encoding, self.text_columns)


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
    files: tuple[Path, ...] = ()
    """The other files that the reader found and read."""
    notes: tuple[str, ...] = ()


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
    holds: Literal["corpus", "rows", "text"] = "corpus"
    """A corpus's files are made to mark target words, so tables and text in their folder are taken for notes."""


class Malformed(Exception):
    """A fault within one record. The reader that catches it adds the file, the line and the record's name."""


def has_pos(word: str, pos: str | None) -> bool:
    """Whether a target word passes a suffix such as `:n`."""
    return pos is None or lemma_and_pos(word)[1] == pos
