"""What the readers of all formats share."""

from typing import NamedTuple

from wsd_core.corpus.model import Instance, lemma_and_pos


class Reading(NamedTuple):
    """One file's instances, in file order."""

    instances: list[Instance]
    has_split: bool = False
    """Whether the file itself says which instances are for training and which for testing."""


class Malformed(Exception):
    """A fault within one record. The reader that catches it adds the file, the line and the record's name."""


def has_pos(word: str, pos: str | None) -> bool:
    """Whether a target word passes a suffix such as `:n`."""
    return pos is None or lemma_and_pos(word)[1] == pos


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
