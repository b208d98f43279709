"""The languages that can be analysed, their stop lists, and how the analysis is described to users."""

from functools import cache
from importlib.metadata import version

from wsd_core.errors import WsdError, alternatives, needs_extra
from wsd_core.text.lexicon import standalone_module
from wsd_core.text.spelling import folded

TAGGERS = {"en": "textblob", "de": "HanTa"}
_STOP_LIST_CODES = {"nb": "no", "nn": "no", "hbs": "hr"}


def known_languages() -> list[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return sorted(SUPPORTED_LANGUAGES)


def require_known(language: str) -> None:
    if language not in TAGGERS and language not in known_languages():
        raise WsdError(f"Unknown language {language!r}. {alternatives(language, known_languages())}")


@cache
def stop_words(language: str) -> frozenset[str]:
    """The language's own stop list, folded. A few languages have none."""
    if language == "en":
        return standalone_module("sklearn", "feature_extraction/_stop_words.py").ENGLISH_STOP_WORDS
    import stopwordsiso

    listed = stopwordsiso.stopwords(_STOP_LIST_CODES.get(language, language))
    return frozenset(folded(word, language) for word in listed)


def content_rule(language: str) -> str:
    """Which words of a context count as its content, as a phrase for users."""
    require_known(language)
    if language in TAGGERS:
        return f"the lemmas of nouns (tagged by {TAGGERS[language]}), less stop words"
    if stop_words(language):
        return f"all lemmas less stop words ({language} has no tagger here)"
    return f"all lemmas ({language} has no tagger or stop list here; give one with --stopwords)"


@cache
def analyser_signature(language: str) -> str:
    """The libraries that the analysis depends on, such as `en:textblob-0.20.1+simplemma-2.0.0+...`."""
    tagger = [TAGGERS[language]] if language in TAGGERS else []
    libraries = [*tagger, "simplemma", "PyStemmer", "scikit-learn" if language == "en" else "stopwordsiso"]
    with needs_extra("languages", f"Analysing the language {language}"):
        return f"{language}:" + "+".join(f"{library.lower()}-{version(library)}" for library in libraries)
