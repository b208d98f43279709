"""Language codes, what there is for each language, and how its analysis is described to users."""

import tomllib
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from zlib import crc32

from wsd_core.errors import WsdError
from wsd_core.text.spelling import folded

TAGGERS = {"en": "textblob", "de": "HanTa", "zh": "rjieba", "ja": "SudachiPy"}
SEGMENTERS = {"zh": ["rjieba"], "ja": ["SudachiPy", "SudachiDict-small"]} | {
    language: ["icu4py"] for language in ("th", "lo", "km", "my")
}
"""The languages that are written without spaces, and the libraries that find their words."""

_SYNONYMS = {"fil": "tl", "cmn": "zh", "yue": "zh"}
_DICTIONARY_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_STOP_LIST_CODES = {"nb": "no", "nn": "no", "hbs": "hr", "sr": "hr", "bs": "hr", "ms": "id"}


@cache
def require_known(language: str) -> str:
    """The language's shortest ISO 639 code: `pt-BR` is `pt`, and `ENG` is `en`. An invalid code is refused."""
    if language in TAGGERS or language in stop_lists() or language in _STOP_LIST_CODES:
        return language
    import langcodes

    code = langcodes.Language.get(language).language if langcodes.tag_is_valid(language) else None
    if code is None:
        raise WsdError(f"Unknown language {language!r}. Give an ISO 639 code, such as en, de, eu or pt-BR.")
    return _SYNONYMS.get(code, code)


@cache
def dictionary_code(language: str) -> str | None:
    """The lemmatiser's name for a language, if it has a dictionary of it."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _DICTIONARY_CODES.get(language, language)
    return code if code in SUPPORTED_LANGUAGES else None


def stop_lists() -> list[str]:
    """The languages that have a stop list of their own."""
    return [code for code in _stop_table() if code.isalpha()]


@cache
def stop_words(language: str) -> frozenset[str]:
    """The language's function words, folded. It is empty for a language that has no list."""
    language = require_known(language)
    return frozenset(folded(_stop_table().get(_STOP_LIST_CODES.get(language, language), ""), language).split())


def former_stop_words(language: str) -> frozenset[str]:
    """The list that saved models of format 1 were made with, and do not hold."""
    if language == "en":
        return frozenset(_stop_table()["former-en"].split())
    import stopwordsiso

    listed = stopwordsiso.stopwords({"nb": "no", "nn": "no", "hbs": "hr"}.get(language, language))
    return frozenset(folded(word, language) for word in listed)


@cache
def _stop_table() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("stop_words.toml").read_text(encoding="utf-8"))


def content_rule(language: str, analyser: str | None = None) -> str:
    """Which words of a context count as its content, as a phrase for users."""
    language = require_known(language)
    less = ", less stop words" if stop_words(language) else ", with no stop list (give one with --stopwords)"
    if tagger := analyser or TAGGERS.get(language):
        return f"the lemmas of nouns (tagged by {tagger}){less}"
    if dictionary_code(language):
        return f"all lemmas ({language} has no tagger here){less}"
    return f"all lower-cased word forms ({language} has no lemmatiser here){less}"


@cache
def analyser_signature(language: str) -> str:
    """What the analysis depends on, such as `en:textblob-0.20.1+simplemma-2.0.0+pystemmer-3.1.0+stops-1a2b3c4d`."""
    language = require_known(language)
    tagger = [TAGGERS[language]] if language in TAGGERS else []
    parts = []
    for library in SEGMENTERS.get(language) or [*tagger, "simplemma", "PyStemmer"]:
        # Text that brings its own tags needs no tagger.
        with suppress(PackageNotFoundError):
            parts.append(f"{library.lower()}-{version(library)}")
    stops = crc32(" ".join(sorted(stop_words(language))).encode())
    return f"{language}:{'+'.join(parts)}+stops-{stops:08x}"
