"""A table: an instance in each row or, where it has no column `word`, running text."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import count, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsd_core.corpus.formats.cells import (
    as_list,
    as_name,
    as_names,
    as_text,
    composed,
    sense_weights,
    tagged_tokens,
    target_span,
)
from wsd_core.corpus.formats.columns import Columns, names_in, tells_the_tag, typed_columns
from wsd_core.corpus.formats.reading import Format, Malformed, Passage, Reading, Source, Writer
from wsd_core.corpus.keys import key_word
from wsd_core.corpus.limits import check_context_count
from wsd_core.corpus.model import Corpus, Instance, Split, records
from wsd_core.corpus.tables import DELIMITED, WRITERS, Row, missing_column, write_table
from wsd_core.errors import WsdError
from wsd_core.text.tags import TaggedToken

if TYPE_CHECKING:
    from pandas import DataFrame

_SPLITS: dict[str, Split] = {"train": "train", "training": "train", "test": "test", "base": "base"}
_OF_TEXT = {"text", "context", "lemmas", "tagged_tokens", "document", "target_start", "target_end", "target_span"}
_OF_INSTANCE = _OF_TEXT | {"id", "word", "split", "language", "sense", "senses", "sense_weights"}


def _read(source: Source) -> Reading:
    table = _Table(source, source.rows())
    is_running_text = not source.word and "word" not in table.names and any(table.texts)
    return _passages(table) if is_running_text else _instances(table, source.word)


def read_rows(source: Source, rows: Iterable[Row]) -> Reading:
    """An instance for each row. A format that is a table with other column names renames them first."""
    return _instances(_Table(source, rows), source.word)


class _Table:
    """Rows, which are read a column at a time so that an absent column costs nothing."""

    def __init__(self, source: Source, rows: Iterable[Row]) -> None:
        self._path, wanted = source.path, source.text_columns
        self.places: list[str] = []
        self.rows: list[dict[str, object]] = []
        counts: dict[str, int] = defaultdict(int)
        for where, row in rows:
            if wanted[0] not in row and row.keys().isdisjoint(wanted):
                raise missing_column(f"{self._path}, {where}", wanted, row)
            self.places.append(where)
            self.rows.append(row)
            # Counted as they come, so that a file past the limit is refused before it is all in memory.
            if word := str(row.get("word", source.word) or ""):
                counts[word] = total = counts[word] + 1
                check_context_count(self._path, word, total)
        self.names = names_in(self.rows)
        self._others = [name for name in self.names if name not in wanted]
        self.texts = self.read(as_text, *(name for name in wanted if name != "lemmas"))

    def place(self, index: int) -> str:
        return f"{self._path}, {self.places[index]}"

    def cells(self, *names: str) -> list[object]:
        """Those of the first of these columns that it has."""
        name = next((name for name in names if name in self.names), None)
        return [row.get(name) for row in self.rows] if name else [None] * len(self.rows)

    def read[T](self, meaning: Callable[[object], T], *names: str) -> list[T]:
        if set(names).isdisjoint(self.names):
            return [meaning(None)] * len(self.rows)
        return self.map(meaning, self.cells(*names))

    def read_names(self, name: str) -> list[str]:
        return (name in self.names and as_names(self.cells(name))) or self.read(as_name, name)

    def map[T](self, function: Callable[..., T], *columns: Iterable[object]) -> list[T]:
        done: list[T] = []
        try:
            done.extend(map(function, *columns, strict=False))
        except Malformed as fault:
            raise WsdError(f"{self.place(len(done))}: the row {fault}") from None
        return done

    def require(self, values: Sequence[object], fault: str) -> None:
        if not all(values):
            raise WsdError(f"{self.place(list(map(bool, values)).index(False))}: the row {fault}")

    def tokens(self) -> list[tuple[TaggedToken, ...] | None]:
        if "tagged_tokens" not in self.names:
            return [None] * len(self.rows)
        return self.map(tagged_tokens, self.cells("tagged_tokens"), self.texts)

    def other_columns(self, used: set[str]) -> tuple[list[Columns], tuple[str, ...]]:
        """Each row's other columns, and a note on those that are withheld."""
        is_tagged = "senses" in self.names or "sense" in self.names
        # pandas saves its index under no name, and reads that back as `Unnamed: 0`.
        others = [name for name in self._others if name and name not in used and "unnamed:" not in name]
        withheld = [name for name in others if tells_the_tag(name, is_tagged)]
        note = f"columns that may give the tag away were left out: {', '.join(withheld)}. To keep one, rename it."
        return typed_columns(self.rows, [name for name in others if name not in withheld]), (note,) if withheld else ()


def _passages(table: _Table) -> Reading:
    # `id` is for each occurrence that is found.
    columns = [
        tuple(("row_id" if name == "id" else name, cell) for name, cell in own)
        for own in table.other_columns(_OF_TEXT)[0]
    ]
    documents = [name or None for name in table.read_names("document")]
    passages = map(Passage, map(composed, table.texts), count(1), table.tokens(), documents, columns, strict=False)
    return Reading(passages=[passage for passage in passages if passage.text.strip()])


def _instances(table: _Table, default_word: str | None) -> Reading:
    words = [word or default_word or "" for word in table.read_names("word")]
    table.require(words, "has no `word`. Name the target word in that column.")
    lemmas = table.read(_lemmas, "lemmas")
    if "lemmas" in table.names and {"text", "context"}.isdisjoint(table.names) and not any(table.texts):
        # An empty cell leaves the text to the analyser. In a table without text, it is an empty context.
        lemmas = [given or () for given in lemmas]
    is_filled = [given is not None or text.strip() for given, text in zip(lemmas, table.texts, strict=True)]
    table.require(is_filled, "has neither text nor lemmas. Fill it in, or remove it.")
    senses = _divided(table, words, table.read(_senses, "senses", "sense"))
    splits = table.read(_split, "split")
    if any(splits):
        table.require(splits, "has no split, but others do. Write train, test or base.")
    ids = table.read_names("id")
    if not all(ids):
        numbers: dict[str, Iterator[int]] = defaultdict(partial(count, 1))
        numbered = zip(ids, words, map(next, map(numbers.__getitem__, words)), strict=True)
        ids = [name or f"{key_word(word)}.{number}" for name, word, number in numbered]
    spans = table.cells("target_span")
    if not {"target_start", "target_end"}.isdisjoint(table.names):
        offsets = zip(table.read_names("target_start"), table.read_names("target_end"), strict=True)
        spans = [f"{start}:{end}" if start or end else span for (start, end), span in zip(offsets, spans, strict=True)]
    columns, notes = table.other_columns(_OF_INSTANCE)
    instances = records(
        Instance,
        ids,
        words,
        map(composed, table.texts),
        [split or ("train" if tags else "test") for split, tags in zip(splits, senses, strict=True)],
        senses,
        table.map(target_span, spans, table.texts),
        [name or None for name in table.read_names("document")],
        lemmas,
        table.tokens(),
        columns,
        table.map(sense_weights, table.cells("sense_weights"), senses)
        if "sense_weights" in table.names
        else repeat(()),
    )
    language = next(filter(None, table.read_names("language")), "").lower() or None
    return Reading(instances, table.place, all(splits), language, notes=notes)


def _lemmas(cell: object) -> tuple[str, ...] | None:
    listed = as_list(cell)
    return tuple(as_name(cell).split()) or None if listed is None else listed


def _senses(cell: object) -> tuple[str, ...]:
    if (listed := as_list(cell)) is not None:
        return tuple(dict.fromkeys(listed))
    return (name,) if (name := as_name(cell)) else ()


def _split(cell: object) -> Split | None:
    if (name := as_name(cell).lower()) and name not in _SPLITS:
        raise Malformed(f"has the split {as_name(cell)!r}. Use train, test or base.")
    return _SPLITS.get(name)


def _divided(table: _Table, words: list[str], senses: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Under `senses`, `a b` is two where the word has `a` or `b` alone elsewhere; `river bank` is one name."""
    spaced = [index for index, tags in enumerate(senses) if tags and " " in tags[0]]
    if spaced and "senses" in table.names:
        known = {(word, tag) for word, tags in zip(words, senses, strict=True) for tag in tags}
        for index in spaced:
            parts = senses[index][0].split()
            if as_list(table.rows[index]["senses"]) is None and any((words[index], part) in known for part in parts):
                senses[index] = tuple(dict.fromkeys(parts))
    return senses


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
    import numpy as np
    import pandas as pd

    # Instances often share one tuple of columns, which is then read once.
    shared = [instance.columns for instance in instances]
    rows, _ = pd.factorize(np.fromiter(map(id, shared), np.uint64, len(shared)))
    facts = [dict(shared[row]) for row in np.unique(rows, return_index=True)[1].tolist()]
    columns: dict[str, object] = {}
    for name in names_in(facts):
        cells: list[Any] = [own.get(name) for own in facts]
        kinds = {type(cell) for cell in cells if cell is not None}
        is_mixed = not kinds or (len(kinds) > 1 and kinds != {int, float})
        columns[f"source_{name}" if name in taken else name] = (
            pd.array(cells, dtype="str") if is_mixed else pd.array(cells)
        ).take(rows)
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
