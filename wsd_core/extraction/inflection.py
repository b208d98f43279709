"""From a word to its inflected forms: the lemmatiser's dictionary, read backwards."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice, product

from wsd_core.text.languages import stop_words
from wsd_core.text.lexicon import dictionary, word_type
from wsd_core.text.spelling import folded
from wsd_core.text.tags import POS_LETTERS, PartOfSpeech, lemma_and_pos

_MOST_PHRASES = 10_000
_ENGLISH_PLURALS = [
    (r"(?:(?<=li|wi)|(?<=kni))fe$|(?<=ea|oa|al|el|ol|ar)f$|(?<=thie)f$", "ves"),
    (r"(?<=[^aeiou])y$", "ies"),
    (r"(?:(?<=[sxz])|(?<=[cs]h))$", "es"),
    (r"$", "s"),
]


def inflected_forms(words: Sequence[str], language: str) -> dict[str, list[str]]:
    """Each word's forms, its own first. In a phrase, every word but a stop word may be inflected."""
    parts = {word: lemma_and_pos(word)[0].replace("_", " ").split() for word in words}
    paradigms = _paradigms({part for phrase in parts.values() for part in phrase}, language)
    forms = {}
    for word, phrase in parts.items():
        choices = []
        for part in phrase:
            paradigm = paradigms[part]
            if len(phrase) > 1 and folded(part, language) in stop_words(language):
                paradigm = set()
            elif language == "en":
                paradigm = _english(part, lemma_and_pos(word)[1], paradigm)
            choices.append([part, *sorted(paradigm - {part})])
        forms[word] = [" ".join(form) for form in islice(product(*choices), _MOST_PHRASES)]
    return forms


def _paradigms(words: set[str], language: str) -> dict[str, set[str]]:
    if not words:
        return {}
    lemma_of = dictionary(language)

    @cache
    def key(lemma: str) -> str:
        return folded(lemma, language).casefold()  # Which makes Schloß and Schloss one lemma.

    # A word that is no lemma, such as "banks", takes the forms of the lemma that it has.
    candidates = {word: (word, lemma_of.get(word) or lemma_of.get(word.lower()) or word) for word in words}
    entries: dict[str, list[tuple[str, str]]] = {key(lemma): [] for two in candidates.values() for lemma in two}
    for form, lemma in lemma_of.items():
        if key(lemma) in entries:
            entries[key(lemma)].append((form, lemma))
    return {
        word: _of_same_case(word, entries[key(word)] or entries[key(lemma)], language)
        for word, lemma in candidates.values()
    }


def _of_same_case(word: str, entries: list[tuple[str, str]], language: str) -> set[str]:
    """The German noun Essen and the verb essen are different words."""
    same = {form for form, lemma in entries if lemma[0].isupper() == word[0].isupper()}
    return same if same and language == "de" else {form for form, _ in entries}


def _english(word: str, letter: str | None, listed: Iterable[str]) -> set[str]:
    """The dictionary gives each form one lemma, so it lacks "lives" for life, and has "interesting"."""
    word = word.lower()
    pos = POS_LETTERS[letter] if letter else word_type("en", word).pos
    forms = {form.lower() for form in listed if form.replace("-", "").isalpha() and len(form) > 1}
    if letter is None and pos != PartOfSpeech.ADJECTIVE:
        forms = {form for form in forms if word_type("en", form).pos != PartOfSpeech.ADJECTIVE}
    if letter == "n":
        forms = {form for form in forms if not word_type("en", form).tag.startswith(("VBD", "VBN"))}
    if letter in ("n", "a"):
        forms = {form for form in forms if not form.endswith(("ed", "ing"))}
    if pos == PartOfSpeech.NOUN:
        ending, plural = next(rule for rule in _ENGLISH_PLURALS if re.search(rule[0], word))
        forms.add(re.sub(ending, plural, word, count=1))
    if pos == PartOfSpeech.VERB:
        stems = {form[:-2] for form in forms if form.endswith("ed")}
        forms |= {f"{stem}ing" for stem in stems or (word.removesuffix("e"), word + word[-1])}
    return forms
