"""A table's rows as instances. RUSSE's files are tables with other column names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from wsd_core.corpus.formats.cells import as_list, as_name, as_text, composed, tagged_tokens, target_span
from wsd_core.corpus.formats.reading import Malformed, Reading
from wsd_core.corpus.formats.rows import Row, column_name
from wsd_core.corpus.keys import key_word
from wsd_core.corpus.limits import check_context_count, check_context_length
from wsd_core.corpus.model import Instance, Split
from wsd_core.errors import WsdError

_ALIASES = {"context": "text", "context_id": "id", "gold_sense_id": "senses", "sense": "senses"}
_SPLITS: dict[str, Split] = {"train": "train", "training": "train", "test": "test", "base": "base"}


def text_columns(text_column: str) -> list[str]:
    """The columns of which a table needs at least one."""
    return ["text", "lemmas", "context"] if text_column == "text" else [column_name(text_column)]


def read_table(source: Path | str, rows: Iterable[Row], text_column: str = "text", word: str | None = None) -> Reading:
    """`word` stands in for a missing `word` column."""
    instances: list[Instance] = []
    places: list[str] = []
    counts: Counter[str] = Counter()
    spaced: list[int] = []
    unsplit: list[str] = []
    language = None
    for where, row in _within_limit(source, rows, word):
        if all(cell is None or str(cell).strip() == "" for cell in row.values()):
            continue
        try:
            cells = _cells(row, text_column)
            target = as_name(cells.get("word", word))
            if not target:
                raise Malformed("has no `word`. Name the target word in a column of that name.")
            counts[target] += 1
            instance = _instance(cells, target, f"{key_word(target)}.{counts[target]}")
            language = language or _language(cells, target)
        except Malformed as fault:
            raise WsdError(f"{source}, {where}: the row {fault}") from None
        check_context_length(f"{source}, {where}", max(len(instance.text), sum(map(len, instance.lemmas or ()))))
        if " " in "".join(instance.senses) and as_list(cells["senses"]) is None:
            spaced.append(len(instances))
        if not as_name(cells.get("split")):
            unsplit.append(where)
        instances.append(instance)
        places.append(where)
    if 0 < len(unsplit) < len(instances):
        raise WsdError(f"{source}, {unsplit[0]}: the row has no split, but others do. Write train, test or base.")
    _divide_senses(instances, spaced)
    return Reading(instances, lambda index: f"{source}, {places[index]}", not unsplit, language)


def _within_limit(source: Path | str, rows: Iterable[Row], word: str | None) -> list[Row]:
    """Counting comes first, since it takes a fraction of the time that reading the cells does."""
    kept = []
    counts: dict[str, int] = defaultdict(int)
    for row in rows:
        kept.append(row)
        if target := str(row[1].get("word", word) or ""):
            counts[target] += 1
            check_context_count(source, target, counts[target])
    return kept


def _language(cells: dict[str, object], word: str) -> str | None:
    is_russe = "gold_sense_id" in cells and re.match("[а-яё]", word.lower())
    return as_name(cells.get("language")).lower() or ("ru" if is_russe else None)


def _cells(row: dict[str, object], text_column: str) -> dict[str, object]:
    if not any(name in row for name in text_columns(text_column)):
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
