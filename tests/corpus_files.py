"""One file through its reader alone, with no split made and no key applied."""

from pathlib import Path

from wsd_core.corpus.assembly import read_marked
from wsd_core.corpus.formats import format_of
from wsd_core.corpus.formats.reading import Source
from wsd_core.garbage import collector_paused


def read_instances(path, *, encoding=None, text_column="text", word=None):
    """Its instances in file order, or None for plain text. `word` is the target where the file names none."""
    source = Source(Path(path), encoding, text_column, word)
    if (kind := format_of(source)) is None:
        return None
    with collector_paused():
        return list(read_marked(source, kind).instances)
