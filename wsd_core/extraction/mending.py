"""Undoing what typesetting does to words: ligatures, soft hyphens, and hyphens at the ends of lines."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.text.lexicon import dictionary, tag_of
from wsd_core.text.spelling import folded
from wsd_core.text.tokeniser import code_points

MOVED_LINE_END = "\r"
"""Follows a word that was joined across lines, so that lines can still be counted. Decoded text has no other."""

_SOFT = "\N{SOFT HYPHEN}"
_HYPHENS = code_points(f"-\N{HYPHEN}¬{_SOFT}")
_LIGATURES = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_INNER_SOFT_HYPHEN = re.compile(rf"{_SOFT}(?=\w)")
_FIRST_HALF = re.compile(r"[^\W\d_]{0,40}")
"""It is matched backwards."""
_SECOND_HALF = re.compile(r". ?\n[ \t]*(([^\W\d_]+)\S*)(?: |(?=\s))")
_SHORTEST_NOUN = 4


class Coded(NamedTuple):
    """A text with the arrays that every step of a search needs, so that they are made once."""

    text: str
    codes: Ints
    newlines: Ints

    @classmethod
    def of(cls, text: str) -> Coded:
        codes = code_points(text)
        return cls(text, codes, np.flatnonzero(codes == ord("\n")))

    def replaced(self, text: str) -> Coded:
        return self if text == self.text else self.of(text)


class Mender:
    """`wanted` are the folded forms that are looked for, which count as words whatever the dictionary says."""

    def __init__(self, language: str, wanted: Collection[str] = ()) -> None:
        self._language, self._wanted = language, wanted
        self._keeps_hyphen = lru_cache(2**16)(self._is_compound)

    def __call__(self, text: str) -> str:
        return text if text.isascii() and "\n" not in text else self.rest(Coded.of(text), 0, is_whole=True).text

    def rest(self, coded: Coded, start: int, *, is_whole: bool) -> Coded:
        """Mend from `start` on. Unless the text `is_whole`, a word that its end may have cut is left for later."""
        if _SOFT in coded.text or coded.codes.max(initial=0) >= ord(min(_LIGATURES)):
            rest = _INNER_SOFT_HYPHEN.sub("", coded.text[start:])
            for ligature, letters in _LIGATURES.items():
                rest = rest.replace(ligature, letters)
            coded = coded.replaced(coded.text[:start] + rest)
        text, codes, newlines = coded
        ends = newlines[newlines > start + 1] - 1
        ends -= codes[ends] == ord(" ")
        ended, parts, done = text + " " * is_whole, list[str](), 0
        for hyphen in ends[(codes[ends, None] == _HYPHENS).any(axis=1)].tolist():
            first = _FIRST_HALF.match(text[max(0, hyphen - 40) : hyphen][::-1])
            if hyphen >= done and first and first[0] and (second := _SECOND_HALF.match(ended, hyphen)):
                kept = text[hyphen] != _SOFT and self._keeps_hyphen(first[0][::-1], second[2])
                parts += (text[done:hyphen], "-" * kept, second[1], MOVED_LINE_END)
                done = second.end()
        return coded.replaced("".join([*parts, text[done:]]))

    def _is_compound(self, first: str, second: str) -> bool:
        """Whether the hyphen belongs to the word, as in river-bank and Anglo-Saxon, and not in inter-est."""
        if folded(first + second, self._language) in self._wanted:
            return False
        if second.istitle() or self._is_word(f"{first}-{second}"):
            return True
        if not self._is_word(first + second):
            return self._is_word(first) and self._is_word(second)
        is_english = self._language == "en" and min(len(first), len(second)) >= _SHORTEST_NOUN
        return is_english and all(
            self._is_word(half) and tag_of(half.lower(), "en") == "NN" for half in (first, second)
        )

    def _is_word(self, word: str) -> bool:
        known = dictionary(self._language)
        return word in known or word.lower() in known or folded(word, self._language) in self._wanted
