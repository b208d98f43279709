"""Telling a file's format, and handing it to its reader."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

from wsd_core.corpus import limits
from wsd_core.corpus.decoding import read_start, read_text
from wsd_core.corpus.formats.coarsewsd import read_coarsewsd
from wsd_core.corpus.formats.conllu import read_conllu
from wsd_core.corpus.formats.reading import Reading
from wsd_core.corpus.formats.rows import delimited_rows, json_rows, parquet_rows
from wsd_core.corpus.formats.semeval import ROOT, read_semeval
from wsd_core.corpus.formats.senseval import read_senseval
from wsd_core.corpus.formats.tabular import read_table, text_columns

Format = Literal["senseval", "semeval", "coarsewsd", "conllu", "delimited", "jsonl", "parquet"]
TABLES: tuple[Format, ...] = ("delimited", "jsonl", "parquet")

_BY_ENDING: dict[str, Format] = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".conllu": "conllu",
    ".data.txt": "coarsewsd",
}


def format_of(path: Path, encoding: str | None = None) -> Format | None:
    """By the name's ending, or else by how the file starts. None for plain text."""
    name = path.name.lower().removesuffix(".gz")
    for ending, kind in _BY_ENDING.items():
        if name.endswith(ending):
            return kind
    start = read_start(path, encoding).lstrip()
    if start.startswith("<"):
        if "<instance" in start and ("<lexelt" in start or "<context" in start):
            return "senseval"
        return "semeval" if ROOT.search(start, 0, 1000) else None
    # Spreadsheets save tab-separated text as .txt.
    header = start.partition("\n")[0].lower().replace('"', "").split("\t")
    return "delimited" if len(header) > 1 and set(header) & set(text_columns("text")) else None


def read_file(
    path: Path,
    kind: Format,
    *,
    encoding: str | None = None,
    pos: str | None = None,
    text_column: str = "text",
    word: str | None = None,
    targets: Collection[str] = (),
) -> Reading:
    """`pos` only saves time: a reader may skip the words of other parts of speech."""
    match kind:
        case "senseval":
            reading = read_senseval(path, read_text(path, encoding), pos)
        case "semeval":
            reading = read_semeval(path, read_text(path, encoding))
        case "coarsewsd":
            reading = read_coarsewsd(path, encoding)
        case "conllu":
            reading = read_conllu(path, read_text(path, encoding), targets, word)
        case "parquet":
            return read_table(path, parquet_rows(path), text_column, word)
        case "jsonl":
            return read_table(path, json_rows(path, read_text(path, encoding, compose=False)), text_column, word)
        case "delimited":
            rows = delimited_rows(path, read_text(path, encoding, compose=False), text_columns(text_column))
            return read_table(path, rows, text_column, word)
    if lengths := [len(instance.text) for instance in reading.instances]:
        limits.check_context_length(reading.place(lengths.index(max(lengths))), max(lengths))
    return reading
