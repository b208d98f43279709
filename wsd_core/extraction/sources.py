"""From the paths that a user names to text that is to be searched, or to occurrences already marked."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wsd_core.corpus.datasets.load import read_instances
from wsd_core.corpus.decoding import open_text
from wsd_core.corpus.layout import text_files
from wsd_core.corpus.model import Instance
from wsd_core.extraction.paragraphs import Block, blocks

_NO_WORD = "?"


class Text(NamedTuple):
    source: str
    blocks: Iterator[Block]
    documents: list[str | None] | None = None
    """Per line, where the lines are a table's rows."""

    def as_text(self) -> Text:
        return self


class Marked(NamedTuple):
    """A file whose every record is one occurrence of the word that it names."""

    source: str
    instances: list[Instance]

    def as_text(self) -> Text:
        lines = "\n".join(instance.text.replace("\n", " ") for instance in self.instances)
        documents = [instance.document for instance in self.instances]
        return Text(self.source, blocks(io.StringIO(lines), is_wrapped=False), documents)


def read_sources(
    sources: Sequence[Path], encoding: str | None, text_column: str = "text", words: Sequence[str] = ()
) -> Iterator[Text | Marked]:
    """Each file once, in order. A `Text` must be read before the next item is taken."""
    for source, kind in text_files(sources, encoding, text_column):
        file = source.path
        if kind is None:
            with open_text(file, encoding) as stream:
                yield Text(str(file), blocks(stream))
        else:
            read = read_instances(file, encoding=encoding, text_column=text_column, word=_NO_WORD, targets=words)
            marked = Marked(str(file), read or [])
            yield marked.as_text() if marked.instances and marked.instances[0].word == _NO_WORD else marked
