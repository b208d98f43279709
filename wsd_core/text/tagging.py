"""Part-of-speech tags. A word's tag depends on its spelling alone, so each type is tagged once."""

from collections.abc import Callable
from functools import cache

from wsd_core.text.tokens import PartOfSpeech
from wsd_core.text.unimported import package_file, standalone_module

UNTAGGED = ""

# Penn, Universal and STTS tags, none of which clash.
_PREFIXES = {
    PartOfSpeech.NOUN: ("NN", "NP", "NE", "NOUN", "PROPN"),
    PartOfSpeech.VERB: ("VB", "VV", "VERB"),
    PartOfSpeech.ADJECTIVE: ("JJ", "ADJ"),
    PartOfSpeech.ADVERB: ("RB", "ADV"),
}


@cache
def part_of_speech(tag: str) -> PartOfSpeech:
    if tag == UNTAGGED:
        return PartOfSpeech.UNKNOWN
    matching = (pos for pos, prefixes in _PREFIXES.items() if tag.upper().startswith(prefixes))
    return next(matching, PartOfSpeech.OTHER)


@cache
def tagger(language: str) -> Callable[[str], str]:
    if language == "en":
        return _english_tagger()
    if language == "de":
        return _german_tagger()
    return lambda word: UNTAGGED


def _english_tagger() -> Callable[[str], str]:
    """`textblob.en.parser.find_tags`, without the two seconds that textblob spends importing NLTK."""
    pattern = standalone_module("textblob", "_text.py")
    lexicon = pattern.Lexicon(path=str(package_file("textblob", "en/en-lexicon.txt")))

    def tag(word: str) -> str:
        # The word list expects "isn't" in two pieces, and would take the whole for an unknown noun.
        return "MD" if word.lower().endswith("n't") else pattern.find_tags([word], lexicon)[0][1]

    return tag


def _german_tagger() -> Callable[[str], str]:
    from HanTa.HanoverTagger import HanoverTagger

    # By its full path: HanTa would unpickle a file of that name in the working folder first.
    model = HanoverTagger(str(package_file("HanTa", "morphmodel_ger.pgz")))
    return lambda word: model.analyze(word)[1]
