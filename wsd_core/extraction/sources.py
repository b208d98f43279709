"""From the paths that a user names to text that is to be searched, or to occurrences already marked."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from wsd_core.corpus.decoding import open_text
from wsd_core.corpus.formats import read_file
from wsd_core.corpus.formats.columns import Columns
from wsd_core.corpus.formats.reading import Passage
from wsd_core.corpus.layout import text_files
from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError


class Text(NamedTuple):
    """Plain text, whose paragraphs are still to be found."""

    source: str
    stream: IO[str]
    origin: Columns = ()
    """The columns `file` and perhaps `folder`, here and in the other kinds of source."""


class Passages(NamedTuple):
    """Running text that a reader has divided, and perhaps tagged."""

    source: str
    passages: Iterable[Passage]
    origin: Columns = ()


class Marked(NamedTuple):
    """A file whose every record is one occurrence of the word that it names."""

    source: str
    instances: Sequence[Instance]
    origin: Columns = ()

    def as_passages(self) -> Passages:
        rows = enumerate(self.instances, 1)
        passages = (Passage(one.text, n, None, one.document, one.columns) for n, one in rows)
        return Passages(self.source, passages, self.origin)


type Opened = Text | Passages | Marked


def read_sources(
    sources: Sequence[Path | str], encoding: str | None, text_column: str = "text", *, only_marked: bool = False
) -> Iterator[Opened]:
    """Each file once, in order. Running text must be read before the next item is taken."""
    files = text_files(sources, encoding, text_column)
    for (source, kind), origin in zip(files, _origins([source.path for source, _ in files]), strict=True):
        name, reading = str(source.path), kind and read_file(source, kind)
        if reading and (reading.passages is None or (only_marked and reading.instances)):
            yield Marked(name, reading.instances, origin)
        elif only_marked:
            raise WsdError(f"{name}: names no target word. Say which to look for with --word.")
        elif reading:
            yield Passages(name, reading.passages or (), origin)
        else:
            with open_text(source.path, encoding) as stream:
                yield Text(name, stream, origin)


def _origins(paths: Sequence[Path]) -> Iterator[Columns]:
    """Each file's path below the parent that all share, and its folder if they lie in several."""
    folders = {path: path.parent.resolve() for path in paths if str(path) != "-"}
    common = Path(os.path.commonpath(folders.values()) if folders else "")
    has_several = len(set(folders.values())) > 1
    for path in paths:
        folder = folders.get(path, common).relative_to(common)
        named = {"file": folder / path.name} | ({"folder": folder} if has_several else {})
        # A name need not be valid UTF-8, but a table's cell must be.
        yield tuple((column, place.as_posix().encode(errors="replace").decode()) for column, place in named.items())
