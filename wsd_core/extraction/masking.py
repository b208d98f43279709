"""Hiding a word behind another name, so that only its context tells which it was."""

import re
from collections.abc import Iterable
from functools import cache

from wsd_core.corpus.model import Instance
from wsd_core.text.lemmas import lemma_of
from wsd_core.text.roots import root_classes
from wsd_core.text.spelling import LETTER, folded

_WORD = re.compile(f"{LETTER}+")
_AN = re.compile(r"\b([Aa])[Nn](?=\W+$)")


class Mask:
    """Writes `name` in place of every word that shares a root or a lemma with one of `forms`."""

    def __init__(self, name: str, forms: Iterable[str], language: str) -> None:
        self._name, self._language = name, language
        self._forms = {folded(form, language) for form in forms}
        self._roots = set(root_classes(list(self._forms), language))
        self._gives_away = cache(self._is_related)

    def _is_related(self, word: str) -> bool:
        language = self._language
        return root_classes([word], language)[0] in self._roots or lemma_of(word, language) in self._forms

    def occurs_in(self, text: str) -> bool:
        return any(map(self._gives_away, _WORD.findall(text.replace("_", " "))))

    def applied(self, instance: Instance) -> Instance:
        """The instance as an occurrence of the pseudoword, whose sense is the word that it was."""
        assert instance.head is not None
        before = self._masked(instance.text[: instance.head[0]], ends_at_name=True)
        after = self._masked(instance.text[instance.head[1] :])
        return instance._replace(
            word=self._name,
            text=before + self._name + after,
            head=(len(before), len(before) + len(self._name)),
            senses=(instance.word,),
        )

    def _masked(self, text: str, *, ends_at_name: bool = False) -> str:
        parts, done = [], 0
        for word in _WORD.finditer(text.replace("_", " ")):
            if self._gives_away(word[0]):
                parts += [self._before_name(text[done : word.start()]), self._name]
                done = word.end()
        return "".join(parts) + (self._before_name(text[done:]) if ends_at_name else text[done:])

    def _before_name(self, text: str) -> str:
        """An English "an" would tell that the word began with a vowel."""
        return _AN.sub(r"\1", text) if self._language == "en" else text
