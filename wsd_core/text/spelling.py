"""How words are written: letters, tokens, and the spellings that count as the same."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

# `\w` leaves out combining marks, without which Hindi words and decomposed accents fall apart.
_MARKS = "".join(chr(code) for code in range(0x300, 0x2100) if unicodedata.category(chr(code))[0] == "M")
_INVISIBLE = "\N{SOFT HYPHEN}\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
LETTER = rf"[\w{_MARKS}{_INVISIBLE}]"
"""A pattern for one character of a word."""
JOINERS = "-'’"
"""The only other characters that a token of several may hold."""

_SAME = str.maketrans({"’": "'", "\N{SOFT HYPHEN}": None})
_SAME_IN = {
    "ro": _SAME | str.maketrans("şţŞŢ", "șțȘȚ"),
    "ru": _SAME | str.maketrans("ёЁ", "еЕ", "\N{COMBINING ACUTE ACCENT}"),
}


def normalised(word: str, language: str) -> str:
    """One spelling for all the ways of typing a word. Case is kept."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", word).translate(_SAME_IN.get(language, _SAME))


def folded(word: str, language: str) -> str:
    """The normalised spelling in lower case."""
    word = normalised(word, language)
    return (word.replace("I", "ı").replace("İ", "i") if language == "tr" else word).lower()


def all_folded(words: Iterable[str], language: str) -> list[str]:
    return [word.lower() if word.isascii() and language != "tr" else folded(word, language) for word in words]


@cache
def token_pattern(language: str) -> re.Pattern[str]:
    inner = JOINERS if language == "uk" else "-"
    word = rf"{LETTER}+(?:[{inner}]{LETTER}+)*"
    if language == "en":
        word = rf"{word}(?:['’][tT]\b)?|['’](?i:s|re|ve|ll|d|m)\b"
    return re.compile(rf"{word}|\S")


def tokenise(text: str, language: str) -> list[str]:
    """Every character but a space is in one token. An underscore is a space."""
    return token_pattern(language).findall(text.replace("_", " "))
