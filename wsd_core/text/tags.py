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

# The starts of Universal, Penn, TreeTagger, CLAWS, Brown and STTS tags, none of which clash.
_TAGS = {
    PartOfSpeech.NOUN: re.compile(r"N([NP]|E$|O(UN|M)|AM|$)|PROPN"),
    PartOfSpeech.VERB: re.compile(r"V([BVHD]|ER|$)|HV"),
    PartOfSpeech.ADJECTIVE: re.compile(r"JJ|AD?J|A$"),
    PartOfSpeech.ADVERB: re.compile(r"R[BR]|ADV|AV0"),
}
_PROPER_NOUN = re.compile(r"N?NP|NE$|NAM|PROPN")
_PART_OF_SPEECH = re.compile(r"(.+)(?:[.-]([nvar])|\.j)")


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
    matching = (pos for pos, pattern in _TAGS.items() if pattern.match(tag.upper()))
    return next(matching, PartOfSpeech.OTHER)


def pos_letter(tag: str) -> str | None:
    """A tag's part of speech as `n`, `v`, `a` or `r`, if it is one of those."""
    return next((letter for letter, pos in POS_LETTERS.items() if pos == part_of_speech(tag)), None)


def is_proper_noun(tag: str) -> bool:
    return _PROPER_NOUN.match(tag.upper()) is not None


def lemma_and_pos(word: str) -> tuple[str, str | None]:
    """Split `bank.n` or `line-n` into its lemma and part of speech; a bare `bank` has none. `.j` is `.a`."""
    match = _PART_OF_SPEECH.fullmatch(word)
    return (match[1], match[2] or "a") if match else (word, None)
