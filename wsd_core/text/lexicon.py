"""All that is known of a word from its spelling alone: its lemma, its tag and its root."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import Stemmer

from wsd_core.errors import WsdError, needs_extra
from wsd_core.text.languages import dictionary_code, require_known
from wsd_core.text.spelling import folded, normalised
from wsd_core.text.tags import UNTAGGED, PartOfSpeech, part_of_speech

_SNOWBALL_CODES = {"nb": "no", "nn": "no", "hbs": "sr", "hr": "sr", "bs": "sr"}
_SYLLABIC = ("zh", "ja", "ko")
"""Here one character may be a word, and numerals are parts of ordinary words."""


class WordType(NamedTuple):
    form: str
    lemma: str
    tag: str
    pos: PartOfSpeech
    is_word: bool
    """False for punctuation, single letters and anything with a digit."""


@lru_cache(maxsize=2**18)
def word_type(language: str, spelling: str, tag: str | None = None, lemma: str | None = None) -> WordType:
    """Analyse a token. A `tag` or `lemma` from the user's own tagger is taken in place of ours."""
    form = folded(spelling, language)
    if not any(map(str.isalnum, form)):
        return WordType(form, form, tag or form, PartOfSpeech.PUNCTUATION, is_word=False)
    tag = tag or tagger(language)(normalised(spelling, language))
    lemma = folded(lemma, language) if lemma else lemma_of(spelling, language)
    is_word = sum(map(str.isalpha, form)) > 1 and not any(map(str.isnumeric, form))
    return WordType(
        form,
        lemma,
        tag,
        part_of_speech(tag),
        is_word or (language in _SYLLABIC and form.isalpha() and not form.isascii()),
    )


def lemma_of(word: str, language: str) -> str:
    """The folded lemma. Only German keeps its case for the look-up, where it tells nouns from verbs."""
    spelling = normalised(word, language) if language == "de" else folded(word, language)
    return folded(_lemmatiser(language)(spelling), language) if spelling else spelling


@cache
def _lemmatiser(language: str) -> Callable[[str], str]:
    from simplemma import lemmatize

    code = dictionary_code(language)
    return (lambda word: lemmatize(word, code)) if code else str


def dictionary(language: str) -> Mapping[str, str]:
    """Every form that the lemmatiser knows, with its lemma."""
    from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

    code = dictionary_code(language)
    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(code) if code else {}


def root_classes(forms: Sequence[str], language: str) -> list[str]:
    """A name for each form's root: its Snowball stem, or its lemma in a language that has no stemmer."""
    language = require_known(language)
    try:
        stemmer = Stemmer.Stemmer(_SNOWBALL_CODES.get(language, language), maxCacheSize=0)
    except KeyError:
        return [lemma_of(form, language) for form in forms]
    return stemmer.stemWords([folded(form, language) for form in forms])


@cache
def tagger(language: str) -> Callable[[str], str]:
    """From a spelling to its likeliest tag."""
    if language == "en":
        return _english_tagger()
    if language == "de":
        return _german_tagger()
    return lambda word: UNTAGGED


def _english_tagger() -> Callable[[str], str]:
    """`textblob.en.parser.find_tags`, without the two seconds that textblob spends importing NLTK."""
    pattern = _standalone_module("textblob", "_text.py")
    lines = _package_file("textblob", "en/en-lexicon.txt").read_text(encoding="utf-8").splitlines()
    lexicon = dict(line.split(" ", 2)[:2] for line in lines if " " in line and not line.startswith(";;;"))

    def tag(word: str) -> str:
        # The word list expects "isn't" in two pieces, and would take the whole for an unknown noun.
        if word[-3:].lower() == "n't":
            return "MD"
        return lexicon.get(word) or pattern.find_tags([word], lexicon)[0][1]

    return tag


def _german_tagger() -> Callable[[str], str]:
    with needs_extra("languages", "Tagging German"):
        from HanTa.HanoverTagger import HanoverTagger

    # By its full path: HanTa would unpickle a file of that name in the working folder first.
    model = HanoverTagger(str(_package_file("HanTa", "morphmodel_ger.pgz")))
    return lambda word: model.analyze(word)[1]


def _package_file(package: str, path: str) -> Path:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise WsdError(f"The library {package} is missing. Install wsd again, with its dependencies.")
    return Path(spec.origin).parent / path


def _standalone_module(package: str, path: str) -> ModuleType:
    """Run one self-contained module of a package, without the package's `__init__`."""
    spec = spec_from_file_location(f"{package}_standalone", _package_file(package, path))
    assert spec is not None and spec.loader is not None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
