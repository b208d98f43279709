"""The files that our own commands write, which a walk through a folder must not take for a corpus."""

from collections.abc import Collection
from pathlib import Path

from wsd_core.corpus.formats.reading import Source

DESCRIPTION, ARRAYS, OCCURRENCES = "model.json", "model.npz", "occurrences.parquet"
MODEL_FILES = (DESCRIPTION, ARRAYS)
WORD_FILES = (*MODEL_FILES, "senses.parquet", OCCURRENCES, "senses.html", "graph.graphml")
TOP_FILES = ("induction.json", "training.json", "index.html", "groups.parquet", "changes.parquet")

_MARKS = ("induction.json", "training.json", ARRAYS)
_OF_LINES = {"word", "sense", "confidence", "source", "line", "target_start", "target_end", "text"}


def saved_results(paths: Collection[Path]) -> set[Path]:
    """Those that `wsd induce` or `wsd train` wrote. A user's own files may lie beside them."""
    folders = {path.parent for path in paths if path.name in _MARKS}
    return {path for path in paths if path.name in WORD_FILES + TOP_FILES and path.parent in folders}


def is_tagged_lines(source: Source) -> bool:
    """Whether it is a table from `wsd tag`, or the page's export."""
    return source.columns >= _OF_LINES
