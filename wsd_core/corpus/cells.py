"""What a table's cells mean, whether a file holds them as text or as typed values."""

import json
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from wsd_core.corpus.reading import Malformed

_QUOTED = r"""'([^']*)'|"([^"]*)\""""
_PYTHON_LIST = re.compile(rf"[\[(]\s*(?:(?:{_QUOTED})[\s,]*)*[\])]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def composed(text: str) -> str:
    """Text with `\\n` line ends and composed accents, as every reader leaves it."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", text))


def as_text(cell: object) -> str:
    """A missing value is empty. A whole number loses the `.0` that pandas gives it beside missing ones."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list | tuple | dict):
        raise Malformed(f"has {str(cell)[:60]} where one value belongs. Give it a single value.")
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None or cell != cell else str(cell)


def as_name(cell: object) -> str:
    return "" if cell is None else composed(as_text(cell)).strip()


def as_list(cell: object) -> tuple[str, ...] | None:
    """The items of a list, or of one written out by JSON, Python or NumPy. None for any other cell."""
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "(")):
        written = cell.strip()
        if _PYTHON_LIST.fullmatch(written):
            cell = [single or double for single, double in re.findall(_QUOTED, written)]
        with suppress(ValueError, RecursionError):
            cell = json.loads(written, parse_int=str, parse_float=str)
    if isinstance(cell, list | tuple):
        return tuple(filter(None, map(as_name, cell)))
    return None


def list_cell(items: Sequence[str], *, plain: bool) -> str:
    """Items separated by spaces if `plain` allows it and they would read back so; else a JSON list."""
    spaced = " ".join(items)
    if plain and spaced.split() == list(items) and as_list(spaced) is None:
        return spaced
    return json.dumps(items, ensure_ascii=False)
