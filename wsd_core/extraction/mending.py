"""Undoing what typesetting does to words: ligatures, soft hyphens, and hyphens at the ends of lines."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

import numpy as np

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


class Mender:
    """`wanted` are the folded forms that are looked for, which count as words whatever the dictionary says."""

    def __init__(self, language: str, wanted: Collection[str] = ()) -> None:
        self._language, self._wanted = language, wanted
        self._keeps_hyphen = lru_cache(2**16)(self._is_compound)

    def __call__(self, text: str, *, is_whole: bool = True) -> str:
        """Unless the text `is_whole`, a word that its end may have cut is left for the next call."""
        if text.isascii() and "\n" not in text:
            return text
        codes = code_points(text)
        if _SOFT in text or codes.max() >= ord(min(_LIGATURES)):
            text = _INNER_SOFT_HYPHEN.sub("", text)
            for ligature, letters in _LIGATURES.items():
                text = text.replace(ligature, letters)
            codes = code_points(text)
        if "\n" not in text:
            return text
        ends = np.flatnonzero(codes[2:] == ord("\n")) + 1
        ends -= codes[ends] == ord(" ")
        ended, parts, done = text + " " * is_whole, list[str](), 0
        for hyphen in ends[(codes[ends, None] == _HYPHENS).any(axis=1)].tolist():
            first = _FIRST_HALF.match(text[max(0, hyphen - 40) : hyphen][::-1])
            if hyphen >= done and first and first[0] and (second := _SECOND_HALF.match(ended, hyphen)):
                kept = text[hyphen] != _SOFT and self._keeps_hyphen(first[0][::-1], second[2])
                parts += (text[done:hyphen], "-" * kept, second[1], MOVED_LINE_END)
                done = second.end()
        return "".join([*parts, text[done:]])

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
