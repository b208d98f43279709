"""Writing a corpus as a table or as Senseval XML, so that it reads back the same."""

import csv
import json
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.formats.cells import list_cell
from wsd_core.corpus.formats.rows import defused
from wsd_core.corpus.formats.senseval_writer import write_senseval
from wsd_core.corpus.model import Corpus
from wsd_core.errors import WsdError
from wsd_core.files import writing

if TYPE_CHECKING:
    from pandas import DataFrame

Record = dict[str, Any]


def export_corpus(
    source: str | Path | DataFrame | Corpus, out: Path | str, *, lemmas: bool = True, force: bool = False
) -> list[Path]:
    """Write a corpus in the format that `out`'s ending names, and return the files written.

    `.xml` gives Senseval XML, with the test split's tags in a `.key` beside it. A table's `lemmas` are the
    analyser's content words. An existing file with other content is replaced only with `force`.
    """
    out = Path(out)
    ending = out.suffix.lower()
    if ending != ".xml" and ending not in _TABLE_WRITERS:
        raise WsdError(f"{out}: its ending names no format. Use {', '.join(_TABLE_WRITERS)} or .xml.")
    corpus = load_corpus(source)
    paths = [out, out.with_suffix(".key")] if ending == ".xml" else [out]
    with ExitStack() as stack:
        scratch = [stack.enter_context(writing(path, force=force)) for path in paths]
        if ending == ".xml":
            write_senseval(corpus, *scratch)
        else:
            _TABLE_WRITERS[ending](_records(corpus, lemmas), scratch[0])
    return paths


def corpus_frame(source: str | Path | DataFrame | Corpus, *, lemmas: bool = True) -> DataFrame:
    """A corpus as the table that `export_corpus` writes, which `load_corpus` takes back."""
    import pandas as pd

    frame = pd.DataFrame(_records(load_corpus(source), lemmas))
    return frame.astype({"target_start": "Int64", "target_end": "Int64"})


def _records(corpus: Corpus, with_lemmas: bool) -> list[Record]:
    has_tokens = any(instance.tokens is not None for instance in corpus.instances)
    has_lemmas = any(instance.lemmas is not None for instance in corpus.instances)
    lemmas = _content_words(corpus) if with_lemmas else [instance.lemmas for instance in corpus.instances]
    records = []
    for instance, words in zip(corpus.instances, lemmas, strict=True):
        start, end = instance.head or (None, None)
        record: Record = {
            "id": instance.id,
            "word": instance.word,
            "split": instance.split,
            "senses": list(instance.senses),
            "document": instance.document,
            "language": corpus.language,
            "target_start": start,
            "target_end": end,
            "text": instance.text,
        }
        if with_lemmas or has_lemmas:
            record["lemmas"] = None if words is None else list(words)
        if has_tokens:
            record["tagged_tokens"] = (
                None
                if instance.tokens is None
                else json.dumps(instance.tokens, ensure_ascii=False, separators=(",", ":"))
            )
        records.append(record)
    return records


def _content_words(corpus: Corpus) -> list[tuple[str, ...] | None]:
    from wsd_core.text.analyser import analyse
    from wsd_core.text.content import content_words

    words = [word.contexts for word in split_by_word(corpus)]
    found = {
        instance: tuple(lemmas)
        for contexts, tokens in zip(words, analyse(words), strict=True)
        for instance, lemmas in zip(contexts.instances, content_words(tokens, pos="n").lists(), strict=True)
    }
    return [found[instance._replace(senses=())] for instance in corpus.instances]


def _write_delimited(records: list[Record], path: Path) -> None:
    is_csv = path.suffix.lower() == ".csv"
    # Without the byte-order mark, Excel reads a CSV file in the local code page.
    with path.open("w", encoding="utf-8-sig" if is_csv else "utf-8", newline="") as file:
        # Quoted, so that a spreadsheet that divides at semicolons finds no formula inside a text.
        writer = csv.writer(
            file,
            delimiter="," if is_csv else "\t",
            quoting=csv.QUOTE_ALL if is_csv else csv.QUOTE_MINIMAL,
            lineterminator="\n",
        )
        writer.writerow(records[0])
        writer.writerows([defused(_cell(name, value)) for name, value in record.items()] for record in records)


def _cell(column: str, value: object) -> str:
    if isinstance(value, list):
        # A reader takes `a b` for one sense's name unless it knows better, and no lemmas for none given.
        is_plain = len(value) <= 1 if column == "senses" else len(value) > 0
        return list_cell(value, plain=is_plain)
    return "" if value is None else str(value)


def _write_jsonl(records: list[Record], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _write_parquet(records: list[Record], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    words = pa.list_(pa.string())
    types = {"senses": words, "lemmas": words, "target_start": pa.int64(), "target_end": pa.int64()}
    schema = pa.schema({name: types.get(name, pa.string()) for name in records[0]})
    pq.write_table(pa.Table.from_pylist(records, schema), path)


_TABLE_WRITERS: dict[str, Callable[[list[Record], Path], None]] = {
    ".csv": _write_delimited,
    ".tsv": _write_delimited,
    ".jsonl": _write_jsonl,
    ".parquet": _write_parquet,
}
