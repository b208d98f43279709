"""From a word to its lemma."""

from wsd_core.text.spelling import folded, normalised


def lemma_of(word: str, language: str) -> str:
    """The folded lemma. Only German keeps its case for the look-up, where it tells nouns from verbs."""
    from simplemma import lemmatize

    spelling = normalised(word, language) if language == "de" else folded(word, language)
    return folded(lemmatize(spelling, language), language) if spelling else spelling
