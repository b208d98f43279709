"""All that is known of a word from its spelling, worked out once however often it occurs."""

from functools import lru_cache
from typing import NamedTuple

from wsd_core.text.lemmas import lemma_of
from wsd_core.text.spelling import folded, normalised
from wsd_core.text.tagging import UNTAGGED, part_of_speech, tagger
from wsd_core.text.tokens import PartOfSpeech


class WordType(NamedTuple):
    form: str
    lemma: str
    tag: str
    pos: PartOfSpeech
    is_word: bool
    """False for punctuation, single letters and anything with a digit."""


@lru_cache(maxsize=2**18)
def word_type(language: str, spelling: str, tag: str | None = None, lemma: str | None = None) -> WordType:
    """Analyse a token. A `tag` or `lemma` from the user's own tagger is taken in place of ours."""
    form = folded(spelling, language)
    if not any(map(str.isalnum, form)):
        return WordType(form, form, tag or form, PartOfSpeech.PUNCTUATION, is_word=False)
    tag = tag or tagger(language)(normalised(spelling, language))
    lemma = folded(lemma, language) if lemma else lemma_of(spelling, language)
    is_word = sum(map(str.isalpha, form)) > 1 and not any(map(str.isnumeric, form))
    return WordType(form, lemma, tag, part_of_speech(tag), is_word)


def given_type(lemma: str) -> WordType:
    """A content word that came without any text."""
    return WordType(lemma.lower(), lemma.lower(), UNTAGGED, PartOfSpeech.UNKNOWN, is_word=True)
