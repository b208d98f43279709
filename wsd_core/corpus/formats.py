"""Telling a file's format, and handing it to its reader."""

from pathlib import Path
from typing import Literal

from wsd_core.corpus.decoding import open_text, read_text
from wsd_core.corpus.reading import Reading
from wsd_core.corpus.senseval import read_senseval
from wsd_core.corpus.table_files import delimited_rows, json_rows, parquet_rows
from wsd_core.corpus.tables import read_table, text_columns

Format = Literal["senseval", "semeval", "coarsewsd", "conllu", "delimited", "jsonl", "parquet"]

_BY_ENDING: dict[str, Format] = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
}


def format_of(path: Path, encoding: str | None = None) -> Format | None:
    """None for plain text."""
    name = path.name.lower().removesuffix(".gz")
    for ending, kind in _BY_ENDING.items():
        if name.endswith(ending):
            return kind
    with open_text(path, encoding) as file:
        start = file.read(2**16)
    return "senseval" if "<instance" in start and "<context" in start else None


def read_file(
    path: Path,
    kind: Format,
    *,
    encoding: str | None = None,
    pos: str | None = None,
    text_column: str = "text",
    word: str | None = None,
) -> Reading:
    if kind == "senseval":
        return read_senseval(path, read_text(path, encoding), pos)
    if kind == "parquet":
        rows = parquet_rows(path)
    elif kind == "jsonl":
        rows = json_rows(path, read_text(path, encoding, compose=False))
    else:
        rows = delimited_rows(path, read_text(path, encoding, compose=False), text_columns(text_column))
    return read_table(path, rows, text_column, word)
