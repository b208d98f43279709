"""A table: an instance in each row or, where it has no column `word`, running text."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsd_core.corpus.formats.cells import as_list, as_name, as_text, composed, sense_weights, tagged_tokens, target_span
from wsd_core.corpus.formats.columns import Columns, names_in, tells_the_tag, typed_columns
from wsd_core.corpus.formats.reading import Format, Malformed, Passage, Reading, Source, Writer
from wsd_core.corpus.keys import key_word
from wsd_core.corpus.limits import check_context_count
from wsd_core.corpus.model import Corpus, Instance, Split
from wsd_core.corpus.tables import DELIMITED, WRITERS, Row, missing_column, write_table
from wsd_core.errors import WsdError

if TYPE_CHECKING:
    from pandas import DataFrame

_SPLITS: dict[str, Split] = {"train": "train", "training": "train", "test": "test", "base": "base"}
_OF_TEXT = {"text", "context", "lemmas", "tagged_tokens", "document", "target_start", "target_end", "target_span"}
_OF_INSTANCE = _OF_TEXT | {"id", "word", "split", "language", "sense", "senses", "sense_weights"}


def _read(source: Source) -> Reading:
    if source.word or "word" in source.columns:
        return read_rows(source, source.rows())
    rows = list(_with_text(source, source.rows()))
    if any("word" in row for _, row in rows):
        return read_rows(source, rows)
    return Reading(passages=_passages(source, rows))


def read_rows(source: Source, given: Iterable[Row]) -> Reading:
    """An instance for each row."""
    # Counting comes first, since it takes a fraction of the time that reading the cells does.
    rows, numbers = [], []
    counts: Counter[str] = Counter()
    for where, row in _with_text(source, given):
        word = composed(str(row.get("word", source.word))).strip()
        counts[word] += 1
        check_context_count(source.path, word, counts[word])
        rows.append((where, row))
        numbers.append(counts[word])
    columns, notes = _other_columns(source, rows, _OF_INSTANCE)
    instances: list[Instance] = []
    with _naming(source, rows, instances):
        for (_, row), number, others in zip(rows, numbers, columns, strict=True):
            instances.append(_instance(row, source.word, number, others))
    unsplit = [where for where, row in rows if not as_name(row.get("split"))]
    if 0 < len(unsplit) < len(rows):
        raise WsdError(f"{source.path}, {unsplit[0]}: the row has no split, but others do. Write train, test or base.")
    _divide_senses(instances, rows)
    language = next((str(row["language"]).strip().lower() for _, row in rows if row.get("language")), None)
    return Reading(instances, lambda index: f"{source.path}, {rows[index][0]}", not unsplit, language, notes=notes)


def _with_text(source: Source, rows: Iterable[Row]) -> Iterator[Row]:
    """The rows, each with its text under `text`."""
    wanted = source.text_columns
    for where, row in rows:
        if row.keys().isdisjoint(wanted):
            raise missing_column(f"{source.path}, {where}", wanted, row)
        if name := next((name for name in wanted if name in row and name != "lemmas"), None):
            row["text"] = row[name]
        yield where, row


@contextmanager
def _naming(source: Source, rows: list[Row], done: Collection[object]) -> Iterator[None]:
    """Blame a fault on the first row that is not done."""
    try:
        yield
    except Malformed as fault:
        raise WsdError(f"{source.path}, {rows[len(done)][0]}: the row {fault}") from None


def _other_columns(source: Source, rows: list[Row], used: set[str]) -> tuple[list[Columns], tuple[str, ...]]:
    """Each row's other columns, and a note on those that are withheld."""
    records = [row for _, row in rows]
    names = names_in(records)
    is_tagged = "senses" in names or "sense" in names
    # pandas saves its index under no name, and reads that back as `Unnamed: 0`.
    others = [name for name in names if name not in {"", *used, *source.text_columns} and "unnamed:" not in name]
    withheld = [name for name in others if tells_the_tag(name, is_tagged)]
    note = f"columns that may give the tag away were left out: {', '.join(withheld)}. To keep one, rename it."
    return typed_columns(records, [name for name in others if name not in withheld]), (note,) if withheld else ()


def _passages(source: Source, rows: list[Row]) -> list[Passage]:
    for _, row in rows:
        # `id` is for each occurrence that is found.
        if "id" in row:
            row.setdefault("row_id", row.pop("id"))
    passages: list[Passage] = []
    with _naming(source, rows, passages):
        for (_, row), columns in zip(rows, _other_columns(source, rows, _OF_TEXT)[0], strict=True):
            text, document = as_text(row.get("text")), as_name(row.get("document")) or None
            passages.append(Passage(composed(text), len(passages) + 1, tagged_tokens(row, text), document, columns))
    return [passage for passage in passages if passage.text.strip()]


def _instance(row: dict[str, object], default_word: str | None, number: int, columns: Columns) -> Instance:
    word, text, lemmas = as_name(row.get("word", default_word)), as_text(row.get("text")), _lemmas(row)
    if not word:
        raise Malformed("has no `word`. Name the target word in that column.")
    if lemmas is None and not text.strip():
        raise Malformed("has neither text nor lemmas. Fill it in, or remove it.")
    tags = row.get("senses", row.get("sense"))
    listed = as_list(tags)
    senses = tuple(filter(None, [as_name(tags)]) if listed is None else dict.fromkeys(listed))
    split = as_name(row.get("split")) or ("train" if senses else "test")
    if split.lower() not in _SPLITS:
        raise Malformed(f"has the split {split!r}. Use train, test or base.")
    return Instance(
        id=as_name(row.get("id")) or f"{key_word(word)}.{number}",
        word=word,
        text=composed(text),
        split=_SPLITS[split.lower()],
        senses=senses,
        head=target_span(row, text),
        document=as_name(row.get("document")) or None,
        lemmas=lemmas,
        tokens=tagged_tokens(row, text),
        columns=columns,
        weights=sense_weights(row, len(senses)),
    )


def _lemmas(row: dict[str, object]) -> tuple[str, ...] | None:
    """An empty cell leaves the text to the analyser; in a table without text, it is an empty context."""
    if "lemmas" not in row:
        return None
    listed = as_list(row["lemmas"])
    if listed is not None:
        return listed
    return tuple(as_name(row["lemmas"]).split()) or (None if "text" in row else ())


def _divide_senses(instances: list[Instance], rows: list[Row]) -> None:
    """Under `senses`, `a b` is two where the word has `a` or `b` alone elsewhere; `river bank` is one name."""
    known = {(instance.word, sense) for instance in instances for sense in instance.senses}
    for index, (instance, (_, row)) in enumerate(zip(instances, rows, strict=True)):
        if "senses" in row and " " in "".join(instance.senses) and as_list(row["senses"]) is None:
            parts = instance.senses[0].split()
            if any((instance.word, part) in known for part in parts):
                instances[index] = instance._replace(senses=tuple(dict.fromkeys(parts)))


def as_frame(corpus: Corpus, lemmas: bool) -> DataFrame:
    """A row per instance, which reads back the same. With `lemmas`, each has the analyser's content words."""
    import pandas as pd

    instances = corpus.instances
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    columns: dict[str, object] = {
        "id": [one.id for one in instances],
        "word": [one.word for one in instances],
        "split": [one.split for one in instances],
        "senses": [list(one.senses) for one in instances],
        "document": pd.array([one.document for one in instances], dtype="str"),
        "language": corpus.language,
        "target_start": pd.array([one.head and one.head[0] for one in instances], dtype="Int64"),
        "target_end": pd.array([one.head and one.head[1] for one in instances], dtype="Int64"),
        "text": [one.text for one in instances],
    }
    if lemmas:
        from wsd_core.corpus.analysed import default_lemmas

        columns["lemmas"] = default_lemmas(corpus)
    elif any(one.lemmas is not None for one in instances):
        columns["lemmas"] = [None if one.lemmas is None else list(one.lemmas) for one in instances]
    if any(one.tokens is not None for one in instances):
        columns["tagged_tokens"] = [None if one.tokens is None else encode(one.tokens) for one in instances]
    if any(one.weights for one in instances):
        columns["sense_weights"] = [encode(one.weights) if one.weights else None for one in instances]
    return pd.concat([pd.DataFrame(columns), columns_frame(instances, taken=_OF_INSTANCE)], axis=1)


def columns_frame(instances: Sequence[Instance], taken: Collection[str] = ()) -> DataFrame:
    """The instances' other columns, each of one type. A name that is `taken` gets `source_` before it."""
    import pandas as pd

    records = [dict(instance.columns) for instance in instances]
    columns: dict[str, object] = {}
    for name in names_in(records):
        cells: list[Any] = [record.get(name) for record in records]
        kinds = {type(cell) for cell in cells if cell is not None}
        is_mixed = not kinds or (len(kinds) > 1 and kinds != {int, float})
        columns[f"source_{name}" if name in taken else name] = (
            pd.array(cells, dtype="str") if is_mixed else pd.array(cells)
        )
    return pd.DataFrame(columns, index=range(len(instances)))


def _write(corpus: Corpus, paths: Sequence[Path], lemmas: bool) -> None:
    frame = as_frame(corpus, lemmas)
    if paths[0].suffix.lower() in DELIMITED:
        # A reader takes `a b` for one sense's name unless it knows better, and no lemmas for none given.
        frame["senses"] = [_spaced(senses) if len(senses) <= 1 else senses for senses in frame["senses"]]
        if "lemmas" in frame:
            frame["lemmas"] = [words and _spaced(words) for words in frame["lemmas"]]
    write_table(frame, paths[0])


def _spaced(items: list[str]) -> str | list[str]:
    """The items with spaces between them, if they would read back so."""
    spaced = " ".join(items)
    return spaced if spaced.split() == items and as_list(spaced) is None else items


FORMAT = Format("table", lambda source: source.is_table, _read, Writer(tuple(WRITERS), _write), holds="rows")
