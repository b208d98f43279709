"""A table's rows as instances. RUSSE's files are tables with other column names."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wsd_core.corpus.formats.cells import as_list, as_name, as_text, composed, tagged_tokens, target_span
from wsd_core.corpus.formats.reading import Format, Malformed, Passage, Reading, Source, Writer
from wsd_core.corpus.keys import key_word
from wsd_core.corpus.limits import check_context_count
from wsd_core.corpus.model import Corpus, Instance, Split
from wsd_core.corpus.tables import DELIMITED, WRITERS, Row, column_name, write_table
from wsd_core.errors import WsdError

if TYPE_CHECKING:
    from pandas import DataFrame

_ALIASES = {"context": "text", "context_id": "id", "gold_sense_id": "senses", "sense": "senses"}
_SPLITS: dict[str, Split] = {"train": "train", "training": "train", "test": "test", "base": "base"}


def _read(source: Source) -> Reading:
    rows = _within_limit(source, source.rows())
    if source.word or any("word" in row for _, row in rows):
        return read_rows(source, rows)
    unmarked = read_rows(source, ((where, row | {"word": "?"}) for where, row in rows)).instances
    return Reading(passages=[Passage(one.text, row, one.tokens, one.document) for row, one in enumerate(unmarked, 1)])


def read_rows(source: Source, rows: Iterable[Row]) -> Reading:
    """An instance for each row that is not blank."""
    instances: list[Instance] = []
    places: list[str] = []
    counts: Counter[str] = Counter()
    spaced: list[int] = []
    unsplit: list[str] = []
    language = None
    for where, row in rows:
        if all(cell is None or str(cell).strip() == "" for cell in row.values()):
            continue
        try:
            cells = _cells(row, source)
            target = as_name(cells.get("word", source.word))
            if not target:
                raise Malformed("has no `word`. Name the target word in a column of that name.")
            counts[target] += 1
            instance = _instance(cells, target, f"{key_word(target)}.{counts[target]}")
            language = language or _language(cells, target)
        except Malformed as fault:
            raise WsdError(f"{source.path}, {where}: the row {fault}") from None
        if " " in "".join(instance.senses) and as_list(cells["senses"]) is None:
            spaced.append(len(instances))
        if not as_name(cells.get("split")):
            unsplit.append(where)
        instances.append(instance)
        places.append(where)
    if 0 < len(unsplit) < len(instances):
        raise WsdError(f"{source.path}, {unsplit[0]}: the row has no split, but others do. Write train, test or base.")
    _divide_senses(instances, spaced)
    return Reading(instances, lambda index: f"{source.path}, {places[index]}", not unsplit, language)


def _within_limit(source: Source, rows: Iterable[Row]) -> list[Row]:
    """Counting comes first, since it takes a fraction of the time that reading the cells does."""
    kept = []
    counts: dict[str, int] = defaultdict(int)
    for row in rows:
        kept.append(row)
        if target := str(row[1].get("word", source.word) or ""):
            counts[target] += 1
            check_context_count(source.path, target, counts[target])
    return kept


def _language(cells: dict[str, object], word: str) -> str | None:
    is_russe = "gold_sense_id" in cells and re.match("[а-яё]", word.lower())
    return as_name(cells.get("language")).lower() or ("ru" if is_russe else None)


def _cells(row: dict[str, object], source: Source) -> dict[str, object]:
    text_column = source.text_column
    if not any(name in row for name in source.text_columns):
        raise Malformed(f"has no column `{text_column}`, only {', '.join(row)}. Name the one with the text so.")
    cells = {name: row[alias] for alias, name in _ALIASES.items() if alias in row} | row
    return cells if text_column == "text" else cells | {"text": row[column_name(text_column)]}


def _instance(cells: dict[str, object], word: str, default_id: str) -> Instance:
    lemmas = _lemmas(cells)
    text = as_text(cells.get("text"))
    if lemmas is None and not text.strip():
        raise Malformed("has neither text nor lemmas. Fill it in, or remove it.")
    senses = as_list(cells.get("senses"))
    if senses is None:
        senses = tuple(filter(None, [as_name(cells.get("senses"))]))
    split = as_name(cells.get("split")) or ("train" if senses else "test")
    if split.lower() not in _SPLITS:
        raise Malformed(f"has the split {split!r}. Use train, test or base.")
    return Instance(
        id=as_name(cells.get("id")) or default_id,
        word=word,
        text=composed(text),
        split=_SPLITS[split.lower()],
        senses=tuple(dict.fromkeys(senses)),
        head=target_span(cells, text, word),
        document=as_name(cells.get("document")) or None,
        lemmas=lemmas,
        tokens=tagged_tokens(cells, text),
    )


def _lemmas(cells: dict[str, object]) -> tuple[str, ...] | None:
    """An empty cell leaves the text to the analyser; in a table without text, it is an empty context."""
    if "lemmas" not in cells:
        return None
    listed = as_list(cells["lemmas"])
    if listed is not None:
        return listed
    return tuple(as_name(cells["lemmas"]).split()) or (None if "text" in cells else ())


def _divide_senses(instances: list[Instance], spaced: list[int]) -> None:
    """`a b` is two senses where the word has `a` or `b` alone elsewhere; `river bank` is one name."""
    known = {(instance.word, sense) for instance in instances for sense in instance.senses}
    for index in spaced:
        instance = instances[index]
        parts = instance.senses[0].split()
        if any((instance.word, part) in known for part in parts):
            instances[index] = instance._replace(senses=tuple(dict.fromkeys(parts)))


def as_frame(corpus: Corpus, lemmas: bool) -> DataFrame:
    """A row per instance, which reads back the same. With `lemmas`, each has the analyser's content words."""
    import pandas as pd

    instances = corpus.instances
    columns = {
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
        encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
        columns["tagged_tokens"] = [None if one.tokens is None else encode(one.tokens) for one in instances]
    return pd.DataFrame(columns)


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


FORMAT = Format("table", lambda source: source.is_table, _read, Writer(tuple(WRITERS), _write), is_corpus=False)
