"""Cutting many contexts into tokens at once.

No token holds a space, so only the distinct stretches between spaces go through the pattern of `tokenise`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.text.languages import SEGMENTERS
from wsd_core.text.segmenters import segment
from wsd_core.text.spelling import tokenise
from wsd_core.text.tags import TaggedToken

type Key = str | tuple[str | None, str, str | None]
"""A token's spelling, or its spelling, tag and lemma where those were given. A bare lemma has no spelling."""

NOT_MARKED = -2
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])
_CONTEXTS_AT_ONCE = 256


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
    keys: list[Key]


def code_points(text: str) -> Ints:
    return np.array([text]).view(np.uint32)[: len(text)]


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int32)


def cut(contexts: Sequence[Context], language: str) -> Cut:
    """A marked target is one token, whatever it holds. Tokens that came with a context are kept."""
    # A context is three parts. The middle one has a placeholder for each token that is already known.
    parts: list[str] = []
    known: list[tuple[Key, int, int]] = []
    shifts, heads = [], []
    for context in contexts:
        text, span = context.text, context.head
        if (own := _own_tokens(context, language)) is not None:
            parts += ("", "x " * len(own), "")
            known += own
            overlapping = (n for n, (_, start, end) in enumerate(own) if span and start < span[1] and end > span[0])
            heads.append(next(overlapping, NOT_MARKED if text.strip() else -1))
            shifts += (0, 0, 0)
        elif span and span[0] < span[1]:
            parts += (text[: span[0]], "x", text[span[1] :])
            known.append((text[span[0] : span[1]].replace("_", " "), *span))
            heads.append(0)
            shifts += (0, 0, span[1])
        else:
            parts += (text, "", "")
            heads.append(NOT_MARKED)
            shifts += (0, 0, 0)

    numbers: dict[Key, int] = defaultdict(count().__next__)
    firsts, key, start, end = _tokens_of(parts, ints(shifts), language, numbers)
    if known:
        places = _ranges(firsts[1::3], firsts[2::3] - firsts[1::3])
        keys, start[places], end[places] = zip(*known, strict=True)
        key[places] = ints(map(numbers.__getitem__, keys))
    offsets, marked = firsts[::3], ints(heads)
    return Cut(offsets, np.where(marked < 0, marked, marked + firsts[1::3] - offsets[:-1]), key, start, end, [*numbers])


def _own_tokens(context: Context, language: str) -> list[tuple[Key, int, int]] | None:
    text, tokens = context.text, context.tokens
    if context.lemmas is not None and not text.strip():
        return [((None, "", lemma), 0, 0) for lemma in context.lemmas]
    if tokens is None and language in SEGMENTERS:
        tokens = segment(text, language, context.head)
    return (
        None if tokens is None else [((text[start:end], tag, lemma), start, end) for start, end, tag, lemma in tokens]
    )


def _tokens_of(parts: list[str], shifts: Ints, language: str, numbers: dict[Key, int]) -> tuple[Ints, Ints, Ints, Ints]:
    """Where each part's tokens begin, and per token its number and its span, which is moved by its part's shift."""
    stretches: dict[str, int] = defaultdict(count().__next__)
    batches = zip((ints([]),) * 3, *_stretches(parts, shifts, stretches), strict=True)
    sizes, stretch, origin = map(np.concatenate, batches)

    # The distinct stretches' tokens, end to end.
    spellings = tokenise(" ".join(stretches), language)
    key, lengths = ints(map(numbers.__getitem__, spellings)), ints(map(len, spellings))
    bounds = _sums(lengths)
    first = bounds.searchsorted(_sums(ints(map(len, stretches)))).astype(np.int32)
    inside = bounds[:-1] - bounds[first[:-1]].repeat(np.diff(first))

    counts = np.diff(first).take(stretch)
    token = _ranges(first.take(stretch), counts)
    start = origin.repeat(counts) + inside.take(token)
    return _sums(counts)[_sums(sizes)], key.take(token), start, start + lengths.take(token)


def _stretches(parts: list[str], shifts: Ints, numbers: dict[str, int]) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Per part, how many stretches it has; per stretch, its number and its start. In batches, to bound memory."""
    for first in range(0, len(parts), 3 * _CONTEXTS_AT_ONCE):
        batch = slice(first, first + 3 * _CONTEXTS_AT_ONCE)
        text = " ".join(["", *parts[batch]]).replace("_", " ")
        is_space = _IS_SPACE.take(code_points(text), mode="clip")
        starts = np.flatnonzero(is_space[:-1] > is_space[1:]).astype(np.int32)
        origins = _sums(ints(map(len, parts[batch])) + 1)
        sizes = np.diff(starts.searchsorted(origins)).astype(np.int32)
        yield sizes, ints(map(numbers.__getitem__, text.split())), starts + (shifts[batch] - origins[:-1]).repeat(sizes)


def _sums(sizes: Ints) -> Ints:
    return np.cumulative_sum(sizes, dtype=np.int32, include_initial=True)


def _ranges(starts: Ints, sizes: Ints) -> Ints:
    """The ranges with these starts and sizes, end to end."""
    offsets = _sums(sizes)
    return np.arange(offsets[-1], dtype=np.int32) + (starts - offsets[:-1]).repeat(sizes)
