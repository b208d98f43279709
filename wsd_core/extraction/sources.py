"""From the paths that a user names to text that is to be searched, or to occurrences already marked."""

import io
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wsd_core.corpus.datasets.load import read_instances
from wsd_core.corpus.decoding import BinaryFileError, open_text
from wsd_core.corpus.formats import TABLES, format_of
from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError
from wsd_core.extraction.paragraphs import Block, blocks

log = logging.getLogger(__name__)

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
    files = {file.resolve(): (file, is_plain) for path in sources for file, is_plain in _files(path, encoding)}
    for file, is_plain in files.values():
        if is_plain:
            with open_text(file, encoding) as stream:
                yield Text(str(file), blocks(stream))
        else:
            read = read_instances(file, encoding=encoding, text_column=text_column, word=_NO_WORD, targets=words)
            marked = Marked(str(file), read or [])
            yield marked.as_text() if marked.instances and marked.instances[0].word == _NO_WORD else marked


def _files(source: Path | str, encoding: str | None) -> list[tuple[Path, bool]]:
    """The files that a source stands for, each with whether it is plain text."""
    path = Path(source)
    if str(path) == "-" or not path.is_dir():
        # A pipe can be read only once, so there is no looking ahead for its format.
        return [(path, str(path) == "-" or path.is_fifo() or format_of(path, encoding) is None)]
    formats = {}
    for file in sorted(path.rglob("*")):
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts):
            try:
                formats[file] = format_of(file, encoding)
            except BinaryFileError:
                log.warning("Passing over %s, which is a binary file.", file)
    if not formats:
        raise WsdError(f"{path}: holds no text file. Name a folder of text, or the files themselves.")
    if None in formats.values() and set(formats.values()) - {None, *TABLES}:
        log.info("%s holds a tagged corpus, so its plain files (keys, notes) are passed over.", path)
        return [(file, False) for file, kind in formats.items() if kind]
    return [(file, kind is None) for file, kind in formats.items()]
