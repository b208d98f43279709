"""Plain text as a stream of overlapping blocks, each of which knows its lines and paragraphs."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.extraction.matcher import code_points

LONGEST_PARAGRAPH = 2500
"""In characters. A longer paragraph gives a window around each occurrence."""
WINDOW = 400
"""Characters on each side: about the size of a Senseval context."""
BLOCK_SIZE = 1 << 18

_MARGIN = 2 * LONGEST_PARAGRAPH
_BEFORE_BLANK_LINE = re.compile(r"\n(?=[^\S\n]*\n)")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»)\]]*(?:\s|$)")
_SPACE = re.compile(r"\s")


class Block:
    """A stretch of text that answers for the places in `own`. The rest is there to give them context."""

    def __init__(self, text: str, own: range, offset: int, first_line: int, is_wrapped: bool) -> None:
        self.own, self.offset, self._first_line = own, offset, first_line
        self.codes = code_points(text)
        self._newlines = breaks = np.flatnonzero(self.codes == ord("\n"))
        if is_wrapped:
            breaks = np.array([match.start() for match in _BEFORE_BLANK_LINE.finditer(text)], np.int64)
        self._breaks = np.concatenate([[-1], breaks, [len(text)]])
        self.text = text.replace("\n", " ") if is_wrapped else text
        self._last_span, self._last_context = (0, 0), ("", 0)

    def lines(self, places: Ints) -> Ints:
        return self._first_line + np.searchsorted(self._newlines, places)

    def paragraphs(self, places: Ints) -> tuple[Ints, Ints]:
        """The start and end of the paragraph around each place."""
        following = np.searchsorted(self._breaks, places)
        return self._breaks[following - 1] + 1, self._breaks[following]

    def context(self, left: int, right: int, start: int, end: int) -> tuple[str, int]:
        """The context of the span `start:end` in the paragraph `left:right`, and where it begins."""
        if right - left > LONGEST_PARAGRAPH:
            if left < start - WINDOW:
                space = _SPACE.search(self.text, start - WINDOW, start)
                left = space.end() if space else start
            if right > end + WINDOW:
                right = max(end, self.text.rfind(" ", end, end + WINDOW))
        # The occurrences in one paragraph share one string.
        if (left, right) != self._last_span:
            text = self.text[left:right].lstrip()
            self._last_span, self._last_context = (left, right), (text.rstrip(), right - len(text))
        return self._last_context


def reach(left: int, right: int, end: int) -> int:
    """From where on an occurrence's context shares no text with that of the one that ends at `end`."""
    return right if right - left <= LONGEST_PARAGRAPH else min(right, end + 2 * WINDOW)


def blocks(file: IO[str], *, is_wrapped: bool | None = None) -> Iterator[Block]:
    """Read a file of any size, and with lines of any length, in bounded memory."""
    text, done, offset, first_line = "", 0, 0, 1
    more = file.read(BLOCK_SIZE)
    if is_wrapped is None:
        is_wrapped = is_hard_wrapped(more)
    while more:
        # A letter and its accent may arrive in different reads, so the seam is normalised again.
        text = text[:-4] + unicodedata.normalize("NFC", text[-4:] + more)
        more = file.read(BLOCK_SIZE)
        until = max(done, len(text) - _MARGIN) if more else len(text)
        block = Block(text, range(done, until), offset, first_line, is_wrapped)
        yield block
        dropped = max(0, until - _MARGIN)
        text, done, offset = text[dropped:], until - dropped, offset + dropped
        first_line = int(block.lines(np.array([dropped]))[0])


def is_hard_wrapped(sample: str) -> bool:
    """Whether lines end because they are full, rather than because a paragraph or a sentence does."""
    lines = [line.strip() for line in sample[:50_000].split("\n")]
    continued = [line for line, following in pairwise(lines) if line and following]
    if not continued:
        return False
    lengths = sorted(map(len, continued))
    width = lengths[len(lengths) * 9 // 10]
    are_full = 20 <= width <= 140 and lengths[len(lengths) * 3 // 10] >= 0.7 * width
    ends = [match.end() == len(line) for line in continued[:100] for match in _SENTENCE_END.finditer(line)]
    if sum(ends) >= 0.5 * len(continued[:100]):
        return False
    # Unpunctuated lines of even length are a list, unless blank lines group them.
    return are_full and (len(ends) > 2 * sum(ends) or "" in lines[1:-2])
