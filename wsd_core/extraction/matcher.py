"""Finding many forms in one pass over a text."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, product
from typing import NamedTuple

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation

from wsd_core.arrays import Ints
from wsd_core.errors import WsdError
from wsd_core.text.spelling import LETTER, folded
from wsd_core.text.tokeniser import code_points

_BETWEEN_WORDS, _OTHER_LETTER, _FIRST_LETTER = 0, 1, 2
_UNUSED_BYTES = range(252, 256)
_WIDEST_GAP = 12
"""Characters between the words of a phrase: enough for a line break and an indent."""
_GAP = re.compile(r"[\s_\N{HYPHEN}\N{NON-BREAKING HYPHEN}-]+")
_STRESS = "\N{COMBINING ACUTE ACCENT}"
_CYRILLIC_VOWEL = re.compile("[аеиоуыэюяєіїъ]")
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
"""They mark footnotes, and are no part of the word before them."""


class Matches(NamedTuple):
    """In the order of their ends."""

    form: Ints
    start: Ints
    end: Ints


def match_key(spelling: str, language: str) -> str:
    """What is the same in all the ways of writing a word or a phrase."""
    return _GAP.sub(" ", folded(spelling, language)).strip()


class Matcher:
    """Matches whole words, whatever their case and spelling variant.

    Each character becomes one byte: its folded letter, or a mark for all that is no letter. So a form
    between two such marks is a whole word, and a place in the bytes is a place in the text.
    """

    def __init__(self, forms: Sequence[str], language: str) -> None:
        self._language = language
        self._keys = [match_key(form, language) for form in forms]
        patterns = [(form, one) for form, key in enumerate(self._keys) for one in (*_spacings(key), *_stressed(key))]
        self._table = _byte_table(set().union(*(one for _, one in patterns)), language)
        self._form_of = np.array([form for form, _ in patterns], np.int64)
        self._needs_check = np.array([not key.isalnum() for key in self._keys], np.bool_)
        # If all patterns began alike, the library would skip ahead to that byte, at a loss on every word.
        decoys = [bytes([byte]) for byte in _UNUSED_BYTES]
        self._automaton = BytesAhoCorasick(
            [*(self._bytes(code_points(spaced)) for _, spaced in patterns), *decoys],
            implementation=Implementation.DFA if len(patterns) < 20_000 else None,
        )

    def find(self, text: str, codes: Ints) -> Matches:
        """`codes` are the text's `code_points`."""
        found = self._automaton.find_matches_as_indexes(self._bytes(codes), overlapping=True)
        pattern, start, end = np.fromiter(chain.from_iterable(found), np.int64).reshape(-1, 3).T
        form, end = self._form_of[pattern], end - 2
        # The bytes cannot tell "interest rate" from "interest. Rate".
        is_true = ~self._needs_check[form]
        for match in np.flatnonzero(~is_true).tolist():
            is_true[match] = match_key(text[start[match] : end[match]], self._language) == self._keys[form[match]]
        return Matches(form[is_true], start[is_true], end[is_true])

    def _bytes(self, codes: Ints) -> bytes:
        edge = bytes([_BETWEEN_WORDS])
        is_wide = codes > 0xFF
        if np.count_nonzero(is_wide) > len(codes) // 16:
            return b"".join([edge, self._table.take(codes, mode="clip").data, edge])
        # In the Latin alphabet, translating bytes and patching the rest takes half as long.
        data, wide = bytearray(codes.astype(np.uint8).data).translate(self._table[:256].data), np.flatnonzero(is_wide)
        np.frombuffer(data, np.uint8)[wide] = self._table[codes[wide]]
        return b"".join([edge, data, edge])


def _spacings(key: str) -> Iterator[str]:
    yield key
    for gap in re.finditer(" ", key):
        yield from (key[: gap.start()] + " " * extra + key[gap.start() :] for extra in range(1, _WIDEST_GAP))


def _stressed(key: str) -> list[str]:
    """With a stress mark in one or more of its words, as dictionaries and textbooks print Russian."""
    if _STRESS in key or not _CYRILLIC_VOWEL.search(key):
        return []
    words = [
        [word, *(word[: vowel.end()] + _STRESS + word[vowel.end() :] for vowel in _CYRILLIC_VOWEL.finditer(word))]
        for word in key.split(" ")
    ]
    return list(map(" ".join, product(*words)))[1:]


@cache
def _letters(language: str) -> dict[int, str]:
    """The folded letter of each code point that can be part of a word, Chinese and Japanese aside."""
    hangul = range(0xAC00, 0xD7A4) if language == "ko" else ()
    characters = "".join(map(chr, chain(range(0x2E00), hangul, range(0xFB00, 0xFF00))))
    characters = re.sub(f"[_{_RAISED_DIGITS}]", "", characters)
    return {ord(letter): folded(letter, language) for letter in re.findall(LETTER, characters)}


def _byte_table(alphabet: set[str], language: str) -> Ints:
    if len(alphabet) > _UNUSED_BYTES.start - _FIRST_LETTER:
        raise WsdError(f"The words hold {len(alphabet)} different letters. Look for fewer words at a time.")
    byte_of = {letter: byte for byte, letter in enumerate(sorted(alphabet), _FIRST_LETTER)}
    letters = _letters(language) | {ord(letter): letter for letter in alphabet if letter.isalnum() or letter == _STRESS}
    table = np.full(0x110000, _BETWEEN_WORDS, np.uint8)
    table[list(letters)] = [byte_of.get(letter, _OTHER_LETTER) for letter in letters.values()]
    return table
