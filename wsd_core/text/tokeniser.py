"""Cutting many contexts into tokens at once.

The tokens are those of `tokenise`, but only words with a hyphen or an apostrophe go through its pattern.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, pairwise
from operator import itemgetter
from typing import NamedTuple, Protocol

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.text.languages import SEGMENTERS
from wsd_core.text.segmenters import segment
from wsd_core.text.spelling import JOINERS, LETTER, token_pattern
from wsd_core.text.tags import UNTAGGED, TaggedToken

type Key = tuple[str | None, str, str | None]
"""A token's spelling, with its tag and lemma if those were given. A bare lemma has no spelling."""

NOT_MARKED = -2
_CHARACTERS_AT_ONCE = 1 << 17
_FIRST_BYTE = -64
"""As signed numbers, the later bytes of a character in UTF-8 are less than this."""
_SPACE, _MARK, _LETTER, _JOINER, _UNSEEN = range(5)
_kinds = np.full(0x110000, _UNSEEN, np.uint8)
"""Per code point, filled in as they are met."""


class Context(Protocol):
    """What is read of a corpus's `Instance`."""

    @property
    def text(self) -> str: ...
    @property
    def head(self) -> tuple[int, int] | None: ...
    @property
    def lemmas(self) -> tuple[str, ...] | None: ...
    @property
    def tokens(self) -> Sequence[TaggedToken] | None: ...


class Cut(NamedTuple):
    """Laid out like `Tokens`."""

    offsets: Ints
    heads: Ints
    """`NOT_MARKED` where the target has still to be looked for."""
    key: Ints
    start: Ints
    end: Ints
    spellings: list[str]
    """Per key."""
    given: dict[int, tuple[str, str | None]]
    """The tag and the lemma of each key that came with them."""
    bare: list[int]
    """The keys that are lemmas without a text."""


def code_points(text: str) -> Ints:
    return np.array([text]).view(np.uint32)[: len(text)]


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int32)


def cut(contexts: Sequence[Context], language: str) -> Cut:
    """A marked target is one token, whatever it holds. Tokens that came with a context are kept."""
    # A context is three parts. The middle one has a placeholder for each token that is already known.
    parts: list[str] = []
    known: list[tuple[Key, int, int]] = []
    shifts: list[int] = []
    heads = []
    is_spaced = language not in SEGMENTERS
    for context in contexts:
        text, span = context.text, context.head
        is_plain = is_spaced and context.tokens is None and context.lemmas is None
        if not is_plain and (own := _own_tokens(context, language)) is not None:
            parts += ("", "x " * len(own), "")
            known += own
            overlapping = (n for n, (_, start, end) in enumerate(own) if span and start < span[1] and end > span[0])
            heads.append(next(overlapping, NOT_MARKED if text.strip() else -1))
            shifts += (0, 0, 0)
        elif span and span[0] < span[1]:
            parts += (text[: span[0]], "x", text[span[1] :])
            known.append(((text[span[0] : span[1]].replace("_", " "), UNTAGGED, None), *span))
            heads.append(0)
            shifts += (0, 0, span[1])
        else:
            parts += (text, "", "")
            heads.append(NOT_MARKED)
            shifts += (0, 0, 0)

    firsts, key, start, end, spellings = _tokens_of(parts, ints(shifts), language)
    numbers: dict[Key, int] = defaultdict(count(len(spellings)).__next__)
    if known:
        places = _ranges(firsts[1::3], firsts[2::3] - firsts[1::3])
        start[places], end[places] = ints(map(itemgetter(1), known)), ints(map(itemgetter(2), known))
        key[places] = ints(map(numbers.__getitem__, map(itemgetter(0), known)))
    offsets, marked = firsts[::3], ints(heads)
    return Cut(
        offsets,
        np.where(marked < 0, marked, marked + firsts[1::3] - offsets[:-1]),
        key,
        start,
        end,
        spellings + [spelling or "" for spelling, _, _ in numbers],
        given={number: own[1:] for own, number in numbers.items() if own[1] or own[2] is not None},
        bare=[number for own, number in numbers.items() if own[0] is None],
    )


def _own_tokens(context: Context, language: str) -> list[tuple[Key, int, int]] | None:
    text, tokens = context.text, context.tokens
    if context.lemmas is not None and not text.strip():
        return [((None, UNTAGGED, lemma), 0, 0) for lemma in context.lemmas]
    if tokens is None and language in SEGMENTERS:
        tokens = segment(text, language, context.head)
    if tokens is None:
        return None
    return [((text[start:end], tag, lemma), start, end) for start, end, tag, lemma in tokens]


def _tokens_of(parts: list[str], shifts: Ints, language: str) -> tuple[Ints, Ints, Ints, Ints, list[str]]:
    """Where each part's tokens begin; per token its key and its span, moved by its part's shift; the keys."""
    import pyarrow as pa
    import pyarrow.compute as pc

    origins = np.cumsum(np.append(0, ints(map(len, parts)) + 1))
    firsts = np.unique(origins[:-1] // _CHARACTERS_AT_ONCE, return_index=True)[1].tolist()
    chunks, sizes, starts = [], [ints([])], [ints([])]
    for first, last in pairwise([*firsts, len(parts)]):
        text = " ".join(["", *parts[first:last], ""]).replace("_", " ")
        places = _token_starts(text, language)
        data, bounds = np.frombuffer(text.encode(errors="replace"), np.int8), np.append(places, len(text))
        if not text.isascii():
            bounds = np.append(np.flatnonzero(data >= _FIRST_BYTE), len(data))[bounds]
        buffers = [None, pa.py_buffer(bounds.astype(np.int32)), pa.py_buffer(data)]
        chunks.append(pa.Array.from_buffers(pa.string(), len(places), buffers))
        own = origins[first : last + 1] - origins[first] + 1
        sizes.append(np.diff(places.searchsorted(own)))
        starts.append((places + (shifts[first:last] - own[:-1]).repeat(sizes[-1])).astype(np.int32))
    start = np.concatenate(starts)
    if not len(start):
        return _sums(np.concatenate(sizes)), start, start, start, []

    # Arrow numbers the tokens where they lie, each with the spaces after it, so only the distinct ones become strings.
    spaced = pa.chunked_array(chunks).dictionary_encode().combine_chunks()
    trimmed = pc.utf8_rtrim_whitespace(spaced.dictionary)
    distinct, token = trimmed.dictionary_encode(), spaced.indices.to_numpy().astype(np.intp)
    key, length = distinct.indices.to_numpy().take(token), pc.utf8_length(trimmed).to_numpy().take(token)
    return _sums(np.concatenate(sizes)), key, start, start + length, distinct.dictionary.to_pylist()


def _token_starts(text: str, language: str) -> Ints:
    """Of a text that begins with a space."""
    kinds = _kinds_in(text)
    if kinds.max() == _UNSEEN:
        for code in np.unique(code_points(text)[kinds == _UNSEEN]).tolist():
            _kinds[code] = _kind(chr(code))
        kinds = _kinds_in(text)
    is_start, is_in_word = kinds != _SPACE, kinds >= _LETTER
    is_start[1:] &= ~(is_in_word[1:] & is_in_word[:-1])
    # A run of letters that holds a joiner may be several tokens, so the pattern cuts it.
    starts = np.append(np.flatnonzero(is_start), len(text))
    joined = np.unique(starts.searchsorted(np.flatnonzero(kinds == _JOINER), "right"))
    runs = [text[start:end] for start, end in zip(starts[joined - 1].tolist(), starts[joined].tolist(), strict=True)]
    # Every character but a space is in one token, so the tokens' lengths tell where they start.
    letters = _ranges(starts[joined - 1], starts[joined] - starts[joined - 1])
    lengths = ints(map(len, token_pattern(language).findall(" ".join(runs))))
    is_start[letters[kinds[letters] != _SPACE][_sums(lengths)[:-1]]] = True
    return np.flatnonzero(is_start)


def _kinds_in(text: str) -> Ints:
    if text.isascii():
        return np.frombuffer(text.encode().translate(_kinds[:256].tobytes()), np.uint8)
    return _kinds.take(code_points(text))


def _kind(character: str) -> int:
    if re.match(LETTER, character):
        return _LETTER
    return _JOINER if character in JOINERS else _SPACE if character.isspace() else _MARK


def _sums(sizes: Ints) -> Ints:
    return np.cumulative_sum(sizes, dtype=np.int32, include_initial=True)


def _ranges(starts: Ints, sizes: Ints) -> Ints:
    """The ranges with these starts and sizes, end to end."""
    offsets = _sums(sizes)
    return np.arange(offsets[-1], dtype=np.int32) + (starts - offsets[:-1]).repeat(sizes)
