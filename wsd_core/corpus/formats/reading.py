"""What the readers of all formats share."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, repeat
from operator import add
from typing import NamedTuple

from wsd_core.corpus.model import Instance, TaggedToken, lemma_and_pos


class Reading(NamedTuple):
    """One file's instances, in file order."""

    instances: list[Instance]
    place: Callable[[int], str]
    """Where the instance at an index stands, such as `train.xml, line 812`."""
    has_split: bool = False
    """Whether the file itself gives the splits. If not, tagged instances are `train`, and others `test`."""
    language: str | None = None


class Malformed(Exception):
    """A fault within one record. The reader that catches it adds the file, the line and the record's name."""


def has_pos(word: str, pos: str | None) -> bool:
    """Whether a target word passes a suffix such as `:n`."""
    return pos is None or lemma_and_pos(word)[1] == pos


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def lines_of(text: str) -> Iterator[str]:
    """One line at a time, with its end, so that a file past a limit is refused before it is all divided."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end


def joined_tokens(
    forms: Sequence[str], tags: Sequence[str], lemmas: Sequence[str | None] | None = None
) -> tuple[str, tuple[TaggedToken, ...]]:
    """The text that the forms make with spaces between them, and its tokens."""
    lengths = list(map(len, forms))
    starts = list(accumulate(map(add, lengths, repeat(1)), initial=0))
    fields = zip(starts, map(add, starts, lengths, strict=False), tags, lemmas or repeat(None), strict=False)
    # Twice as fast as calling the class, whose constructor is written in Python.
    return " ".join(forms), tuple(map(tuple.__new__, repeat(TaggedToken), fields))
