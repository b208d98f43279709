"""Noticing text that is plainly not in the language assumed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from wsd_core.errors import WsdError
from wsd_core.text.languages import dictionary_code, require_known, stop_lists, stop_words
from wsd_core.text.lexicon import dictionary
from wsd_core.text.spelling import LETTER, folded, normalised

_SAMPLED_TEXTS, _WORDS_PER_TEXT, _FEWEST_WORDS = 100, 200, 20
_PLAUSIBLE_SHARE = 0.8
"""Of words in the dictionary. Edited text has over 0.9."""
_CLEAR_LEAD = 0.2
_LEAST_STOP_SHARE = 0.15


def check_language(texts: Sequence[str], language: str, where: str = "The text") -> None:
    """Raise if the texts are in another script, or another language knows far more of their words.

    Jargon, word lists and very short texts pass: that few words are known is no proof. So does any text in a
    language without a dictionary.
    """
    language = require_known(language)
    if not dictionary_code(language):
        return
    find = re.compile(f"{LETTER}{{2,}}").findall
    words = [
        word
        for text in texts[:: max(1, len(texts) // _SAMPLED_TEXTS)]
        for word in find(text.replace("_", " "))[:_WORDS_PER_TEXT]
        if (word.isascii() and word.isalpha()) or (any(map(str.isalpha, word)) and not any(map(str.isnumeric, word)))
    ]
    if len(words) < _FEWEST_WORDS or (share := _known_share(words, language)) >= _PLAUSIBLE_SHARE:
        return
    problem = f"{where} does not look like the language {language}, which knows {share:.0%} of its words."
    rival = _by_stop_words(words)
    if rival and _known_share(words, rival) >= share + _CLEAR_LEAD:
        raise WsdError(f"{problem} It looks like {rival}: pass --language {rival}, or its own ISO code.")
    if share < _CLEAR_LEAD and (script := _script(words)) != _script(islice(dictionary(language), 0, None, 500)):
        raise WsdError(f"{problem} Its script is {script}: check --language and --encoding.")


def _known_share(words: list[str], language: str) -> float:
    from simplemma import is_known

    code = dictionary_code(language) or language
    known = (
        count
        for word, count in Counter(words).items()
        if is_known(normalised(word, language), code) or is_known(folded(word, language), code)
    )
    return sum(known) / len(words)


def _by_stop_words(words: list[str]) -> str | None:
    """The likeliest language, without loading any dictionary."""
    lowered = [word.lower() for word in words]
    counts = {code: sum(map(stop_words(code).__contains__, lowered)) for code in stop_lists() if dictionary_code(code)}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= _LEAST_STOP_SHARE * len(words) else None


def _script(words: Iterable[str]) -> str:
    scripts = Counter(unicodedata.name(word[0], "unknown").split()[0] for word in words)
    return scripts.most_common(1)[0][0].title()
