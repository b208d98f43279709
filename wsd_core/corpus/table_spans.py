"""The columns that point into a row's text. They count its characters as given, before it is composed."""

import json
import re
from operator import index

from wsd_core.corpus.cells import as_name, composed
from wsd_core.corpus.model import TaggedToken
from wsd_core.corpus.reading import Malformed

_SPAN = re.compile(r"\s*(\d{1,9})(?:\.0)?\s*-\s*(\d{1,9})(?:\.0)?\s*")


def target_span(cells: dict[str, object], text: str, word: str) -> tuple[int, int] | None:
    start, end = as_name(cells.get("target_start")), as_name(cells.get("target_end"))
    if not start and not end:
        return _first_whole_word(as_name(cells.get("positions")), text, word)
    span = _SPAN.fullmatch(f"{start}-{end}")
    if not span or not int(span[1]) < int(span[2]) <= len(text):
        raise Malformed(
            f"puts the target at {start[:20]!r} to {end[:20]!r}, but its text has {len(text)} characters. "
            "Count from 0, and end after the target's last character."
        )
    return _composed_span(text, int(span[1]), int(span[2]))


def _first_whole_word(positions: str, text: str, word: str) -> tuple[int, int] | None:
    """RUSSE lists every occurrence, in no order, and some of its spans miss the word."""
    for start, end in sorted((int(start), int(end)) for start, end in _SPAN.findall(positions)):
        is_whole = (
            start < end <= len(text)
            and not (text[start - 1 : start] + " ")[0].isalpha()
            and not text[end : end + 1].isalpha()
        )
        if is_whole and composed(text[start:end]).lower().startswith(word[:2].lower()):
            return _composed_span(text, start, end)
    return None


def _composed_span(text: str, start: int, end: int) -> tuple[int, int]:
    """A span of the text as given, once the text is composed."""
    return len(composed(text[:start])), len(composed(text[:end]))


def tagged_tokens(cells: dict[str, object], text: str) -> tuple[TaggedToken, ...] | None:
    """`tagged_tokens` is JSON: a list of `[start, end, tag, lemma]`."""
    if not (written := as_name(cells.get("tagged_tokens"))):
        return None
    try:
        tokens = [
            TaggedToken(index(start), index(end), str(tag), None if lemma is None else str(lemma))
            for start, end, tag, lemma in json.loads(written)
        ]
    except (ValueError, TypeError, RecursionError):
        tokens = None
    if tokens is None or not all(0 <= token.start <= token.end <= len(text) for token in tokens):
        raise Malformed("has `tagged_tokens` that do not fit its text. Remove the column to tag the text anew.")
    if composed(text) == text:
        return tuple(tokens)
    return tuple(TaggedToken(*_composed_span(text, start, end), tag, lemma) for start, end, tag, lemma in tokens)
