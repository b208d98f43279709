"""RUSSE 2018: a table with `context`, `gold_sense_id` and `positions`. The task scores every row."""

import re

from wsd_core.corpus.formats.cells import composed, is_word, span_of
from wsd_core.corpus.formats.reading import Format, Reading, Source
from wsd_core.corpus.formats.table import read_rows

_OUR_NAMES = {"context_id": "id", "gold_sense_id": "senses"}


def _recognise(source: Source) -> bool:
    return "word" in source.columns and not source.columns.isdisjoint({"gold_sense_id", "context_id", "positions"})


def _read(source: Source) -> Reading:
    reading = read_rows(source, ((where, _as_ours(row)) for where, row in source.rows()))
    is_russian = any(re.match("[а-яё]", instance.word.lower()) for instance in reading.instances)
    return reading._replace(language=reading.language or ("ru" if is_russian else None))


def _as_ours(row: dict[str, object]) -> dict[str, object]:
    """`positions` lists every occurrence, in no order, and some of its spans miss the word."""
    ours = {_OUR_NAMES.get(name, name): cell for name, cell in row.items() if name != "predict_sense_id"}
    text, stem = str(row.get("text", row.get("context"))), composed(str(row.get("word"))).strip().lower()[:2]
    for start, end in sorted(filter(None, map(span_of, str(ours.pop("positions", "")).split(",")))):
        if any(
            is_word(form, start, end) and composed(form[start:end]).lower().startswith(stem) for form in _forms(text)
        ):
            ours["target_span"] = f"{start}:{end}"
            break
    return {"split": "test"} | ours if "gold_sense_id" in row else ours


def _forms(text: str) -> tuple[str, str]:
    """An editor that decomposes accents on saving leaves the offsets as they were."""
    return text, composed(text)


FORMAT = Format("RUSSE", _recognise, _read, holds="rows")
