"""From a word to its lemma."""

from collections.abc import Mapping

from wsd_core.text.spelling import folded, normalised


def lemma_of(word: str, language: str) -> str:
    """The folded lemma. Only German keeps its case for the look-up, where it tells nouns from verbs."""
    from simplemma import lemmatize

    spelling = normalised(word, language) if language == "de" else folded(word, language)
    return folded(lemmatize(spelling, language), language) if spelling else spelling


def dictionary(language: str) -> Mapping[str, str]:
    """Every form that the lemmatiser knows, with its lemma."""
    from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(language)
