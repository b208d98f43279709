"""RUSSE 2018: a table with `context` and `gold_sense_id`. The task scores every row, so all are for testing."""

from wsd_core.corpus.formats.reading import Format, Reading, Source
from wsd_core.corpus.formats.table import read_rows


def _read(source: Source) -> Reading:
    return read_rows(source, ((where, {"split": "test"} | row) for where, row in source.rows()))


FORMAT = Format("RUSSE", lambda source: {"word", "gold_sense_id"} <= source.columns, _read, is_corpus=False)
