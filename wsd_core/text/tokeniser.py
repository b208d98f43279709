"""Text to tokens."""

import re
from functools import cache

from wsd_core.text.spelling import LETTER


@cache
def _token(language: str) -> re.Pattern[str]:
    inner = "-'’" if language == "uk" else "-"
    word = rf"{LETTER}+(?:[{inner}]{LETTER}+)*"
    if language == "en":
        word = rf"{word}(?:['’][tT]\b)?|['’](?i:s|re|ve|ll|d|m)\b"
    return re.compile(rf"({word}|\S)")


def pieces(text: str, language: str, whole: tuple[int, int] | None = None) -> list[str]:
    """Gaps and tokens in turn, from gap to gap, so that their lengths add up to places in the text.

    The span `whole` is one token, whatever it holds. An underscore is a space.
    """
    text, split = text.replace("_", " "), _token(language).split
    if whole is None:
        return split(text)
    start, end = whole
    return [*split(text[:start]), text[start:end], *split(text[end:])]


def tokenise(text: str, language: str) -> list[str]:
    return pieces(text, language)[1::2]
