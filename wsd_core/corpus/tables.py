"""A table's rows as instances. RUSSE's files are tables with other column names."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from wsd_core.corpus.cells import as_list, as_name, as_text, composed
from wsd_core.corpus.limits import check_context_count, check_context_length
from wsd_core.corpus.model import Instance, Split
from wsd_core.corpus.reading import Malformed, Reading
from wsd_core.corpus.table_files import Row, column_name
from wsd_core.errors import WsdError

_ALIASES = {"context": "text", "context_id": "id", "gold_sense_id": "senses", "sense": "senses"}
_SPLITS: dict[str, Split] = {"train": "train", "training": "train", "test": "test", "base": "base"}
_SPAN = re.compile(r"\s*(\d{1,9})(?:\.0)?\s*-\s*(\d{1,9})(?:\.0)?\s*")


def text_columns(text_column: str) -> list[str]:
    """The columns of which a table needs at least one."""
    return ["text", "lemmas", "context"] if text_column == "text" else [column_name(text_column)]


def read_table(
    source: Path | str, rows: Iterable[Row], text_column: str = "text", word: str | None = None
) -> Reading:
    """`word` stands in for a missing `word` column."""
    instances: list[Instance] = []
    counts: Counter[str] = Counter()
    spaced: list[int] = []
    unsplit: list[str] = []
    for where, row in rows:
        if all(cell is None or str(cell).strip() == "" for cell in row.values()):
            continue
        try:
            cells = _cells(row, text_column)
            target = as_name(cells.get("word", word))
            if not target:
                raise Malformed("has no `word`. Name the target word in that column.")
            counts[target] += 1
            check_context_count(source, target, counts[target])
            instance = _instance(cells, target, f"{'_'.join(target.split())}.{counts[target]}")
        except Malformed as fault:
            raise WsdError(f"{source}, {where}: the row {fault}") from None
        if " " in "".join(instance.senses) and as_list(cells["senses"]) is None:
            spaced.append(len(instances))
        if not as_name(cells.get("split")):
            unsplit.append(where)
        instances.append(instance)
    if 0 < len(unsplit) < len(instances):
        raise WsdError(
            f"{source}, {unsplit[0]}: the row has no split, but others do. Write train, test or base."
        )
    _divide_senses(instances, spaced)
    return Reading(instances, has_split=not unsplit)


def _cells(row: dict[str, object], text_column: str) -> dict[str, object]:
    if not any(name in row for name in text_columns(text_column)):
        raise Malformed(
            f"has no column `{text_column}`, only {', '.join(row)}. Name the one with the text so."
        )
    cells = {name: row[alias] for alias, name in _ALIASES.items() if alias in row} | row
    return cells if text_column == "text" else cells | {"text": row[column_name(text_column)]}


def _instance(cells: dict[str, object], word: str, default_id: str) -> Instance:
    lemmas = _lemmas(cells)
    text = as_text(cells.get("text"))
    if lemmas is None and not text.strip():
        raise Malformed("has neither text nor lemmas. Fill it in, or remove it.")
    check_context_length(max(len(text), sum(map(len, lemmas or ()))))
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
        head=_head(cells, text),
        document=as_name(cells.get("document")) or None,
        lemmas=lemmas,
    )


def _lemmas(cells: dict[str, object]) -> tuple[str, ...] | None:
    """An empty cell leaves the text to the analyser; in a table without text, it is an empty context."""
    if "lemmas" not in cells:
        return None
    listed = as_list(cells["lemmas"])
    if listed is not None:
        return listed
    return tuple(as_name(cells["lemmas"]).split()) or (None if "text" in cells else ())


def _head(cells: dict[str, object], text: str) -> tuple[int, int] | None:
    """The target's span once the text is composed. Of RUSSE's several `positions`, the first in the text."""
    written = f"{as_name(cells.get('target_start'))}-{as_name(cells.get('target_end'))}"
    if written == "-":
        written = as_name(cells.get("positions"))
    if not written:
        return None
    matches = [_SPAN.fullmatch(span) for span in written.split(",")]
    start, end = min((int(match[1]), int(match[2])) if match else (0, 0) for match in matches)
    if not start < end <= len(text):
        raise Malformed(
            f"puts the target at {written[:60]}, but its text has {len(text)} characters. "
            "Count from 0, and end after the target's last character."
        )
    return len(composed(text[:start])), len(composed(text[:end]))


def _divide_senses(instances: list[Instance], spaced: list[int]) -> None:
    """`a b` is two senses where the word has `a` or `b` alone elsewhere; `river bank` is one name."""
    known = {(instance.word, sense) for instance in instances for sense in instance.senses}
    for index in spaced:
        instance = instances[index]
        parts = instance.senses[0].split()
        if any((instance.word, part) in known for part in parts):
            instances[index] = instance._replace(senses=tuple(dict.fromkeys(parts)))
