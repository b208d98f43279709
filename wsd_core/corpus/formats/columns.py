"""The other facts that a file gives about a text: a row's other columns, or a document's attributes."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from wsd_core.corpus.formats.cells import as_name
from wsd_core.corpus.model import Cell

type Columns = tuple[tuple[str, Cell], ...]

_ABOUT_SENSES = re.compile(r"(?<![a-z])(?:gold|sense|synset|predict|pred(?![a-z])|cluster|wnsn|lexsn)")
_ABOUT_TAGS = re.compile(r"(?<![a-z])(?:label|answer|annotat|gloss|definition|meaning)|^(?:tags?|class|confidence)$")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?(e-\d+)?", re.ASCII)
_FLAGS = {"True": True, "False": False}


def tells_the_tag(name: str, is_tagged: bool) -> bool:
    """Systems see the columns, so none may hold a gold or a predicted sense. Some names mean one only beside tags."""
    return bool(_ABOUT_SENSES.search(name) or (is_tagged and _ABOUT_TAGS.search(name)))


def typed_columns(records: Sequence[Mapping[str, object]], names: Iterable[str]) -> list[Columns]:
    """Each record's values under these names. An empty cell is None.

    A column holds numbers where all of its cells are written as Python writes numbers, so `007` stays text, and a
    table reads the same from CSV as from Parquet.
    """
    named = [[(name, cell) for cell in _typed([_written(one.get(name)) for one in records])] for name in names]
    return list(zip(*named, strict=True)) if named else [()] * len(records)


def attribute_columns(attributes: Mapping[str, str]) -> Columns:
    """A document's attributes, less the empty ones."""
    names = [name for name, value in attributes.items() if value.strip() and not tells_the_tag(name, False)]
    return typed_columns([attributes], names)[0]


def names_in(records: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(records)))


def _written(cell: object) -> str:
    return json.dumps(cell, ensure_ascii=False, default=str) if isinstance(cell, list | tuple | dict) else as_name(cell)


def _typed(cells: list[str]) -> list[Cell]:
    values = {cell: _value(cell) for cell in set(cells) if cell}
    if any(isinstance(value, str) for value in values.values()):
        return [cell or None for cell in cells]
    return list(map(values.get, cells))


def _value(cell: str) -> Cell:
    if number := _NUMBER.fullmatch(cell):
        value = float(cell) if number[1] or number[2] else int(cell)
        # pandas writes 1990 as 1990.0 beside a missing value.
        return cell if str(value) != cell else int(value) if value == int(value) else value
    return _FLAGS.get(cell, cell)
