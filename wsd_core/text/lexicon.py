"""All that is known of a word from its spelling alone: its lemma, its tag and its root."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from itertools import compress, count
from operator import not_
from pathlib import Path
from sys import intern
from types import ModuleType
from typing import NamedTuple

import Stemmer

from wsd_core.errors import WsdError, needs_extra
from wsd_core.text.languages import dictionary_code, require_known
from wsd_core.text.spelling import all_folded, folded, normalised
from wsd_core.text.tags import UNTAGGED, PartOfSpeech, part_of_speech

type _Tagger = Callable[[list[str]], list[str]]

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


class WordTypes(NamedTuple):
    """The fields of many a `WordType`, as lists."""

    forms: list[str]
    lemmas: list[str]
    tags: list[str]
    pos: list[PartOfSpeech]
    is_word: list[bool]


@lru_cache(maxsize=2**16)
def word_type(language: str, spelling: str) -> WordType:
    return WordType._make(column[0] for column in word_types(language, [spelling]))


def word_types(
    language: str,
    spellings: Sequence[str],
    given: Mapping[int, tuple[str, str | None]] | None = None,
    *,
    tagged: bool = True,
) -> WordTypes:
    """Analyse tokens. At the places in `given`, a tag and a lemma from the user's own tagger are taken for ours."""
    spellings = [word if word.isascii() else normalised(word, language) for word in spellings]
    forms = all_folded(spellings, language)
    is_word = [len(form) > 1 and form.isalpha() and form.isascii() for form in forms]
    tags, lemmas = [UNTAGGED] * len(forms), [""] * len(forms)
    for place, (tag, lemma) in (given or {}).items():
        tags[place], lemmas[place] = tag, folded(lemma or "", language)
    marks = []
    for place in _places_of_false(is_word):
        form = forms[place]
        if not any(map(str.isalnum, form)):
            marks.append(place)
        elif language in _SYLLABIC and form.isalpha() and not form.isascii():
            is_word[place] = True
        else:
            is_word[place] = sum(map(str.isalpha, form)) > 1 and not any(map(str.isnumeric, form))

    own_tags = [tags[place] for place in marks]
    if tagged:
        tags = _filled(tags, spellings, lambda words: _tagger(language)(words))
    lemmas = _filled(
        lemmas, spellings if language == "de" else forms, lambda words: [*map(_lemmatiser(language), words)]
    )
    pos = list(map(part_of_speech, tags))
    for place, tag in zip(marks, own_tags, strict=True):
        tags[place], lemmas[place], pos[place] = tag or forms[place], forms[place], PartOfSpeech.PUNCTUATION
    return WordTypes(forms, lemmas, tags, pos, is_word)


def _places_of_false(values: Sequence[object]) -> list[int]:
    return list(compress(count(), map(not_, values)))


def _filled(values: list[str], words: list[str], find: Callable[[list[str]], list[str]]) -> list[str]:
    """Each empty value is found from its word. No library is loaded if there is none."""
    if words and not any(values):
        return find(words)
    if missing := _places_of_false(values):
        for place, value in zip(missing, find([words[place] for place in missing]), strict=True):
            values[place] = value
    return values


def lemma_of(word: str, language: str) -> str:
    """The folded lemma. Only German keeps its case for the look-up, where it tells nouns from verbs."""
    spelling = normalised(word, language) if language == "de" else folded(word, language)
    return _lemmatiser(language)(spelling)


@cache
def _lemmatiser(language: str) -> Callable[[str], str]:
    from simplemma import Lemmatizer

    code = dictionary_code(language)
    lemmatise, listed = Lemmatizer(cache_max_size=0).lemmatize, dictionary(language).get

    @lru_cache(maxsize=2**16)
    def lemma(word: str) -> str:
        if not (code and word):
            return word
        # Most words are in the dictionary, which the library reaches only after several other tests.
        return folded((word.isascii() and word.isalpha() and listed(word)) or lemmatise(word, code), language)

    return lemma


def dictionary(language: str) -> Mapping[str, str]:
    """Every form that the lemmatiser knows, with its lemma."""
    from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

    code = dictionary_code(language)
    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(code) if code else {}


def entries_of(is_wanted: Callable[[list[str]], Iterable[bool]], language: str) -> list[tuple[str, str]]:
    """The dictionary's forms and lemmas, for those of all its lemmas that `is_wanted` picks."""
    # Through the public mapping, which decodes each entry in Python, this takes five times as long.
    entries: dict[bytes, bytes] = dictionary(language)._dict if dictionary_code(language) else {}  # type: ignore[attr-defined]
    lemmas = list(set(entries.values()))
    wanted = set(compress(lemmas, is_wanted(list(map(bytes.decode, lemmas)))))
    return [(form.decode(), lemma.decode()) for form, lemma in entries.items() if lemma in wanted]


def root_classes(forms: Sequence[str], language: str) -> list[str]:
    """A name for each form's root: its Snowball stem, or its lemma in a language that has no stemmer."""
    language = require_known(language)
    try:
        stemmer = Stemmer.Stemmer(_SNOWBALL_CODES.get(language, language), maxCacheSize=0)
    except KeyError:
        return [lemma_of(form, language) for form in forms]
    return stemmer.stemWords(all_folded(forms, language))


@lru_cache(maxsize=2**16)
def tag_of(word: str, language: str) -> str:
    """The likeliest tag of a spelling."""
    return _tagger(language)([word])[0]


@cache
def _tagger(language: str) -> _Tagger:
    if language == "en":
        return _english_tagger()
    if language == "de":
        return _german_tagger()
    return lambda words: [UNTAGGED] * len(words)


def _english_tagger() -> _Tagger:
    """`textblob.en.parser.find_tags` for each word alone, without the two seconds that it spends importing NLTK."""
    pattern = _standalone_module("textblob", "_text.py")
    lines = _package_file("textblob", "en/en-lexicon.txt").read_text(encoding="utf-8").splitlines()
    entries = (line.split(" ", 2) for line in lines if " " in line and not line.startswith(";;;"))
    listed = {entry[0]: intern(entry[1]) for entry in entries}.get

    def tags(words: list[str]) -> list[str]:
        # The word list expects "isn't" in two pieces, and would take the whole for an unknown noun.
        known = [
            "MD" if "'" in word and word.lower().endswith("n't") else listed(word) or listed(word.lower(), "")
            for word in words
        ]
        return _filled(known, words, lambda unknown: [tag for _, tag in pattern.find_tags(unknown)])

    return tags


def _german_tagger() -> _Tagger:
    with needs_extra("languages", "Tagging German"):
        from HanTa.HanoverTagger import HanoverTagger

    # By its full path: HanTa would unpickle a file of that name in the working folder first.
    model = HanoverTagger(str(_package_file("HanTa", "morphmodel_ger.pgz")))
    tag = lru_cache(2**18)(lambda word: model.analyze(word)[1])
    return lambda words: list(map(tag, words))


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
