"""The paragraphs of plain text, in bounded memory.

Text that is searched by spelling streams as large overlapping blocks. Text that must be tagged first streams as
single paragraphs, which is slower.
"""

import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import IO, NamedTuple

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.corpus.model import Cell
from wsd_core.extraction.mending import MOVED_LINE_END, Coded, Mender
from wsd_core.text.tags import TaggedToken

LONGEST_PARAGRAPH = 2500
"""In characters. A longer paragraph gives a window around each occurrence."""
WINDOW = 400
"""Characters on each side: about the size of a Senseval context."""
BLOCK_SIZE = 1 << 18

_MARGIN = 2 * LONGEST_PARAGRAPH
_PUNCTUATION = range(0x2010, 0x205F)
"""Quotes and dashes, which normalising leaves alone."""
_BEFORE_BLANK_LINE = re.compile(r"\n(?=[^\S\n]*\n)")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»)\]]*(?:\s|$)|[。！？][”」』]*")
_BROKEN_WORD = re.compile(r"\w[-\N{SOFT HYPHEN}\N{HYPHEN}¬] ?\n")
_SPACE = re.compile(r"\s")


class Block:
    """A stretch of text that answers for the places in `own`. The rest is there to give them context."""

    def __init__(self, text: Coded, own: range, offset: int, first_line: int, is_wrapped: bool) -> None:
        self.own, self.offset, self._first_line = own, offset, first_line
        self.text, self.codes, self._newlines = text
        breaks = self._newlines
        if MOVED_LINE_END in self.text:
            self._newlines = np.sort(np.append(breaks, np.flatnonzero(self.codes == ord(MOVED_LINE_END))))
            self.text = self.text.replace(MOVED_LINE_END, " ")
        if is_wrapped:
            breaks = np.array([match.start() for match in _BEFORE_BLANK_LINE.finditer(self.text)], np.int64)
            self.text = self.text.replace("\n", " ")
        self._breaks = np.concatenate([[-1], breaks, [len(self.text)]])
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


def blocks(file: IO[str], mend: Mender | None = None, *, is_wrapped: bool | None = None) -> Iterator[Block]:
    """Read a file of any size, and with lines of any length, in bounded memory."""
    text, done, offset, first_line = "", 0, 0, 1
    more = file.read(BLOCK_SIZE)
    if is_wrapped is None:
        is_wrapped = is_hard_wrapped(more)
    while more:
        # A letter and its accent may arrive in different reads, so the seam is normalised again.
        coded, seam, more = Coded.of(text + more), max(0, len(text) - 4), file.read(BLOCK_SIZE)
        unusual = coded.codes[coded.codes >= ord("\N{COMBINING GRAVE ACCENT}")]
        if ((unusual < _PUNCTUATION.start) | (unusual >= _PUNCTUATION.stop)).any():
            coded = coded.replaced(coded.text[:seam] + unicodedata.normalize("NFC", coded.text[seam:]))
        if mend:
            coded = mend.rest(coded, done, is_whole=not more)
        text = coded.text
        until = max(done, len(text) - _MARGIN) if more else len(text)
        block = Block(coded, range(done, until), offset, first_line, is_wrapped)
        yield block
        dropped = max(0, until - _MARGIN)
        text, done, offset = text[dropped:], until - dropped, offset + dropped
        first_line = int(block.lines(np.array([dropped]))[0])


class Paragraph(NamedTuple):
    """A reader's `Passage`, with the places in its text at which a new line of the file begins."""

    text: str
    line: int
    tokens: tuple[TaggedToken, ...] | None = None
    document: str | None = None
    columns: tuple[tuple[str, Cell], ...] = ()
    breaks: tuple[int, ...] = ()


def paragraphs(file: IO[str], mend: Mender | None, *, has_spaces: bool) -> Iterator[Paragraph]:
    """Each paragraph in turn. A long one comes in pieces, which end where sentences do."""
    start = file.read(BLOCK_SIZE) + file.readline(BLOCK_SIZE)
    is_wrapped, text, first_line = is_hard_wrapped(start), "", 1
    for line in chain(io.StringIO(start), iter(lambda: file.readline(BLOCK_SIZE), ""), [None]):
        text += unicodedata.normalize("NFC", line or "")
        goes_on = line and (not line.endswith("\n") or _BROKEN_WORD.search(line[-4:]) or (is_wrapped and line.strip()))
        if goes_on and len(text) < BLOCK_SIZE:
            continue
        for piece in _pieces(mend(text) if mend else text):
            lines = piece.replace(MOVED_LINE_END, "\n").split("\n")
            joined = (" " * has_spaces).join(lines)
            if stripped := joined.strip():
                indent = len(joined) - len(joined.lstrip())
                breaks = accumulate((len(one) + has_spaces for one in lines[:-1]), initial=-indent)
                yield Paragraph(stripped, first_line, breaks=tuple(breaks)[1:])
            first_line += len(lines) - 1
        text = ""


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > LONGEST_PARAGRAPH:
        earliest, latest = start + 2 * WINDOW, start + LONGEST_PARAGRAPH
        found = _SENTENCE_END.search(text, earliest, latest) or _SPACE.search(text, earliest, latest)
        yield text[start : (start := found.end() if found else latest)]
    yield text[start:]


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
