"""From the paths that a user names to text that is to be searched, or to occurrences already marked."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from wsd_core.corpus.decoding import open_text
from wsd_core.corpus.formats import read_file
from wsd_core.corpus.formats.reading import Passage
from wsd_core.corpus.layout import text_files
from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError


class Text(NamedTuple):
    """Plain text, whose paragraphs are still to be found."""

    source: str
    stream: IO[str]


class Passages(NamedTuple):
    """Running text that a reader has divided, and perhaps tagged."""

    source: str
    passages: Iterable[Passage]


class Marked(NamedTuple):
    """A file whose every record is one occurrence of the word that it names."""

    source: str
    instances: Sequence[Instance]

    def as_passages(self) -> Passages:
        rows = enumerate(self.instances, 1)
        return Passages(self.source, (Passage(one.text, n, None, one.document, one.columns) for n, one in rows))


type Opened = Text | Passages | Marked


def read_sources(
    sources: Sequence[Path | str], encoding: str | None, text_column: str = "text", *, only_marked: bool = False
) -> Iterator[Opened]:
    """Each file once, in order. Running text must be read before the next item is taken."""
    for source, kind in text_files(sources, encoding, text_column):
        name, reading = str(source.path), kind and read_file(source, kind)
        if reading and (reading.passages is None or (only_marked and reading.instances)):
            yield Marked(name, reading.instances)
        elif only_marked:
            raise WsdError(f"{name}: names no target word. Say which to look for with --word.")
        elif reading:
            yield Passages(name, reading.passages or ())
        else:
            with open_text(source.path, encoding) as stream:
                yield Text(name, stream)
