"""What a table's cells mean: text, tags, splits, and spans that point into the row's text."""

import json
import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from operator import index
from typing import Any

from wsd_core.corpus.formats.reading import Malformed
from wsd_core.text.tags import TaggedToken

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
    if type(cell) is str and cell.isascii() and "\r" not in cell:
        return cell.strip()
    return composed(as_text(cell)).strip()


def as_names(cells: Sequence[Any]) -> list[str] | None:
    """`as_name` of a whole column, or None unless it is plain text throughout."""
    is_plain = set(map(type, cells)) == {str} and (whole := "".join(cells)).isascii() and "\r" not in whole
    return list(map(str.strip, cells)) if is_plain else None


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


_SPAN = re.compile(r"[(\[]?(\d{1,9})(?:\.0+)?\s*[-:,]\s*(\d{1,9})(?:\.0+)?[)\]]?")


@lru_cache(maxsize=4096)
def span_of(written: str) -> tuple[int, int] | None:
    """A span, whether it is written `4-9`, `4:9` or `(4, 9)`."""
    found = _SPAN.fullmatch(written.strip())
    return (int(found[1]), int(found[2])) if found else None


def target_span(cell: object, text: str) -> tuple[int, int] | None:
    """The target's span in `composed(text)`, from offsets that count the characters of the text as given."""
    if not cell:
        return None
    start, end = span_of(str(cell)) or (0, 0)
    if not 0 <= start < end <= len(text):
        raise Malformed(
            f"puts the target at {str(cell)[:40]!r}, which is no span within its {len(text)} characters. "
            "Count from 0, and end after the target's last character."
        )
    if text.isascii() and "\r" not in text:
        return start, end
    # An editor that decomposes accents on saving leaves the offsets as they were.
    if is_word(composed(text), start, end) and not is_word(text, start, end):
        return start, end
    return len(composed(text[:start])), len(composed(text[:end]))


def is_word(text: str, start: int, end: int) -> bool:
    inside, around = text[start:end], text[max(start - 1, 0) : start] + text[end : end + 1]
    is_trimmed = 0 < end - start == len(inside.strip())
    return is_trimmed and inside[0].isalnum() and not any(map(str.isalnum, around))


def tagged_tokens(cell: object, text: str) -> tuple[TaggedToken, ...] | None:
    """`tagged_tokens` is a JSON list of `[start, end, tag, lemma]`, counted in the composed text."""
    if cell is None or not (written := as_name(cell)):
        return None
    try:
        tokens = tuple(
            TaggedToken(index(start), index(end), str(tag), None if lemma is None else str(lemma))
            for start, end, tag, lemma in json.loads(written)
        )
    except ValueError, TypeError, RecursionError:
        tokens = ()
    length = len(composed(text))
    if not tokens or not all(0 <= token.start <= token.end <= length for token in tokens):
        raise Malformed("has `tagged_tokens` that do not fit its text. Remove the column to tag the text anew.")
    return tokens


def sense_weights(cell: object, senses: tuple[str, ...]) -> tuple[float, ...]:
    if not cell:
        return ()
    with suppress(ValueError):
        weights = tuple(map(float, as_list(cell) or as_name(cell).split()))
        if len(weights) == len(senses) and all(0 <= weight < math.inf for weight in weights):
            return weights
    raise Malformed(f"has the `sense_weights` {str(cell)[:40]!r}. Give each of its senses a number of at least 0.")
