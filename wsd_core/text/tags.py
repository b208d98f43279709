"""Parts of speech: in a tagger's tags, and in the names of target words. Readers import this, so it needs no NumPy."""

import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple


class PartOfSpeech(IntEnum):
    NOUN = 0
    VERB = 1
    ADJECTIVE = 2
    ADVERB = 3
    OTHER = 4
    PUNCTUATION = 5
    UNKNOWN = 6
    """The language has no tagger, or the user gave the content words. It passes for any part of speech."""


POS_LETTERS = {
    "n": PartOfSpeech.NOUN,
    "v": PartOfSpeech.VERB,
    "a": PartOfSpeech.ADJECTIVE,
    "r": PartOfSpeech.ADVERB,
}
UNTAGGED = ""

# Penn, Universal and STTS tags, none of which clash.
_PREFIXES = {
    PartOfSpeech.NOUN: ("NN", "NP", "NE", "NOUN", "PROPN"),
    PartOfSpeech.VERB: ("VB", "VV", "VERB"),
    PartOfSpeech.ADJECTIVE: ("JJ", "ADJ"),
    PartOfSpeech.ADVERB: ("RB", "ADV"),
}
_PART_OF_SPEECH = re.compile(r"(.+)[.-]([nvar])")


class TaggedToken(NamedTuple):
    """A token as the user's own tagger left it: a span of the text, a Penn or Universal tag, a lemma."""

    start: int
    end: int
    tag: str
    lemma: str | None = None


@cache
def part_of_speech(tag: str) -> PartOfSpeech:
    if tag == UNTAGGED:
        return PartOfSpeech.UNKNOWN
    matching = (pos for pos, prefixes in _PREFIXES.items() if tag.upper().startswith(prefixes))
    return next(matching, PartOfSpeech.OTHER)


def pos_letter(tag: str) -> str | None:
    """A tag's part of speech as `n`, `v`, `a` or `r`, if it is one of those."""
    return next((letter for letter, pos in POS_LETTERS.items() if pos == part_of_speech(tag)), None)


def lemma_and_pos(word: str) -> tuple[str, str | None]:
    """Split `bank.n` or `line-n` into its lemma and part of speech; a bare `bank` has none."""
    match = _PART_OF_SPEECH.fullmatch(word)
    return (match[1], match[2]) if match else (word, None)
