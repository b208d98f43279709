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
    words = [
        word[0]
        for text in texts[:: max(1, len(texts) // _SAMPLED_TEXTS)]
        for word in islice(re.finditer(f"{LETTER}{{2,}}", text.replace("_", " ")), _WORDS_PER_TEXT)
        if any(map(str.isalpha, word[0])) and not any(map(str.isnumeric, word[0]))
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
    spellings = ((normalised(word, language), folded(word, language)) for word in words)
    return sum(is_known(own, code) or is_known(lower, code) for own, lower in spellings) / len(words)


def _by_stop_words(words: list[str]) -> str | None:
    """The likeliest language, without loading any dictionary."""
    lowered = [word.lower() for word in words]
    counts = {code: sum(map(stop_words(code).__contains__, lowered)) for code in stop_lists() if dictionary_code(code)}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= _LEAST_STOP_SHARE * len(words) else None


def _script(words: Iterable[str]) -> str:
    scripts = Counter(unicodedata.name(word[0], "unknown").split()[0] for word in words)
    return scripts.most_common(1)[0][0].title()
