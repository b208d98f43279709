"""Recognising the target word among a context's tokens."""

from collections.abc import Sequence

from wsd_core.corpus.model import lemma_and_pos
from wsd_core.text.roots import root_classes
from wsd_core.text.tokeniser import tokenise
from wsd_core.text.word_types import WordType, word_type


class Target:
    """A target such as `bank.n` or `interest rate`."""

    def __init__(self, word: str, language: str) -> None:
        self._language = language
        self._parts = [word_type(language, part) for part in tokenise(lemma_and_pos(word)[0], language)]
        self._names = {part.form for part in self._parts}

    def owns(self, token: WordType) -> bool:
        """Whether the token is the target, or one of its words, and so says nothing about its sense."""
        return token.lemma in self._names or token.form in self._names

    def find(self, tokens: Sequence[WordType]) -> int:
        """Where it first occurs in any inflected form, or failing that by its root; -1 if nowhere."""
        wanted = [{part.form, part.lemma} for part in self._parts]
        place = _first_run([(token.form, token.lemma) for token in tokens], wanted)
        if place >= 0:
            return place
        roots = root_classes([token.form for token in tokens], self._language)
        wanted = [{root} for root in root_classes([part.form for part in self._parts], self._language)]
        return _first_run([(root,) for root in roots], wanted)


def _first_run(tokens: Sequence[tuple[str, ...]], wanted: list[set[str]]) -> int:
    if wanted:
        for place in range(len(tokens) - len(wanted) + 1):
            if not any(map(set.isdisjoint, wanted, tokens[place : place + len(wanted)], strict=False)):
                return place
    return -1
