"""The parts of speech that a word can have where it stands, judged by its neighbours and its case."""

import re
from functools import lru_cache
from itertools import chain

from wsd_core.text.lexicon import tag_of
from wsd_core.text.tags import PartOfSpeech, part_of_speech

type Uses = frozenset[PartOfSpeech]

ANY: Uses = frozenset(PartOfSpeech)
JUDGED = ("en", "de")
"""In other languages, any use is possible anywhere."""

_NOUN, _VERB, _ADJECTIVE, _ADVERB = (frozenset({pos}) for pos in list(PartOfSpeech)[:4])
_REACH = 40
_TOKEN = re.compile(r"[^\W_]+(?:-\w+)*(?:['’]t\b)?|['’]\w{1,2}\b|[^\s_\"“”‘’'`]")
_SENTENCE_START = re.compile(r"(?:^|[!?:…]|(?<!\b[MDS][rst])(?<!\bMrs)(?<!\b[A-Z])\.)\W*$|[\"“„‘«»]$")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SUBJECTS = _words("i we they he she who thou")
_LIKELY_SUBJECTS = _words("you it which")
_BEFORE_INFINITIVE = _words("do does did please 'll 'd cannot")
_BE = _words("be am is are was were been being 're 'm get got become became seem seems seemed")
_HAVE = _words("have has had having 've 'd")
_DETERMINERS = _words("the a an my your his its our their whose every no another any")
_OBJECTS = _words("the a an my your his her its our their me him us them it itself himself herself themselves yourself")
_CONJUNCTIONS = _words("that if because while whether although though unless since as than so")
_TAKE_INFINITIVE = _words(
    "able how have has had want wants wanted going ought used order try tried trying need needs needed begin began "
    "seem seems seemed like likely not is was are were"
)
PARTICLES = _words("about along apart around aside away back down forward in off on out over through together up")


def can_be(uses: Uses, text: str, start: int, end: int, language: str) -> bool:
    """Whether the word at `text[start:end]` may have one of these uses. Where its neighbours leave a doubt, it may."""
    if language != "en":
        return language != "de" or not uses.isdisjoint(_german(text, start, end))
    word, before = text[start:end].lower(), text[start - _REACH if start > _REACH else 0 : start].split()
    # A short cut for the commonest case: a usual noun, with nothing beside it that a verb would have.
    if _is_usual_noun(word) and PartOfSpeech.NOUN in uses and not (before and _may_precede_verb(before[-1])):
        following = text[end : end + _REACH].split(None, 1)
        if not following or following[0].rstrip(".,") not in _OBJECTS:
            return True
    if not word.isalpha():
        word = re.split(r"[\s_]", word)[0]
    before = [*chain.from_iterable(map(_tokens, before[-4:]))]
    while before and _tag(before[-1]) == "RB" and (len(before) < 2 or _tag(before[-2]) != "DT"):
        before.pop()
    after = _TOKEN.search(text, start + len(word), end + _REACH)
    second, first = [".", ".", *before][-2:]
    return not uses.isdisjoint(_english(second, first, word, after[0].lower() if after else "."))


@lru_cache(maxsize=2**16)
def _tokens(stretch: str) -> list[str]:
    return _TOKEN.findall(stretch.lower().replace("’", "'"))


@lru_cache(maxsize=2**16)
def _is_usual_noun(word: str) -> bool:
    return word.isalpha() and _tag(word) in ("NN", "NNS") and not word.endswith(("ed", "ing"))


@lru_cache(maxsize=2**16)
def _may_precede_verb(stretch: str) -> bool:
    word = [".", *_tokens(stretch)][-1]
    cues = _SUBJECTS, _LIKELY_SUBJECTS, _BEFORE_INFINITIVE, ("that",)
    return _tag(word) in ("MD", "TO", "RB") or any(word in words for words in cues)


def has_later_particle(text: str, place: int, particle: str) -> bool:
    """Whether a short object and the particle follow a verb: "took it off", but not "took it off the shelf"."""
    words = [word.lower() for word in _TOKEN.findall(text, place, place + 2 * _REACH)[:6]]
    if particle not in words[1:5]:
        return False
    (first, *others), following = words[: words.index(particle, 1)], [*words, "."][words.index(particle, 1) + 1]
    is_object = first in _OBJECTS or first in ("you", "this", "that", "these", "those") or _tag(first).startswith("NN")
    is_preposition = following in _OBJECTS or _tag(following).startswith(("NN", "JJ", "CD", "DT", "VBG"))
    return is_object and all(_tag(word).startswith(("NN", "JJ")) for word in others) and not is_preposition


def starts_sentence(text: str, place: int) -> bool:
    return _SENTENCE_START.search(text[max(0, place - 12) : place]) is not None


def _german(text: str, start: int, end: int) -> Uses:
    """Nouns have a capital, and other words have none."""
    if text[start].isupper():
        return ANY if starts_sentence(text, start) or text[start:end].isupper() else _NOUN
    return ANY if text.islower() else ANY - _NOUN


@lru_cache(maxsize=2**16)
def _tag(word: str) -> str:
    return tag_of(word.lower().replace("’", "'"), "en")


def _english(second: str, first: str, word: str, following: str) -> Uses:
    """`first` is the word before, and `second` the one before that. Adverbs have been passed over."""
    tag, before, after = _tag(word), _tag(first), _tag(following)
    usual = frozenset({part_of_speech(tag)})
    is_gerund, is_past = (
        tag == "VBG" or (word.endswith("ing") and len(word) > 5),
        tag in ("VBD", "VBN") or word.endswith("ed"),
    )
    is_plural = tag in ("NNS", "VBZ")
    is_base = not (is_gerund or is_plural or word.endswith("ed"))
    modifies = after.startswith(("NN", "JJ"))

    if first in _SUBJECTS or (is_base and (before == "MD" or first in _BEFORE_INFINITIVE)):
        return _VERB | (usual & _ADVERB)
    if first in _DETERMINERS or before in ("JJ", "JJS", "PRP$", "POS") or (first == "'s" and _tag(second)[0] == "N"):
        is_doubtful = first == "her" or (before == "JJ" and _tag(second) == "DT" and following in _OBJECTS)
        uses = _NOUN | _ADJECTIVE if modifies or following in (",", "and") else _NOUN
        if usual == _ADJECTIVE and following != "of":
            uses = _ADJECTIVE if modifies else _ADJECTIVE | _NOUN
        return uses | usual if is_doubtful or (is_gerund and modifies) else uses
    if first in _BE or first in _HAVE or first == "'s":
        if is_past or (is_gerund and first not in _HAVE):
            return _VERB | (usual & _ADJECTIVE) | (_ADJECTIVE if is_past else frozenset())
        return _NOUN | _ADJECTIVE | usual if usual != _ADJECTIVE else _ADJECTIVE | _ADVERB
    if first == "to" and is_base:
        if following in _OBJECTS or second in _TAKE_INFINITIVE or usual == _VERB:
            return _VERB
        return _VERB | usual
    if before in ("IN", "TO") and first not in _CONJUNCTIONS:
        if is_gerund:
            return _VERB if following in _OBJECTS else _VERB | usual
        return _NOUN | _ADJECTIVE | (usual - _VERB)
    if following in _OBJECTS:
        return _VERB if usual != _ADJECTIVE else _VERB | _ADJECTIVE | _ADVERB
    if first in _LIKELY_SUBJECTS or (first == "that" and (is_plural or is_past)):
        return _VERB | (usual - _NOUN)
    if following == "of" and not is_past:
        return _NOUN | (usual & _ADJECTIVE)
    if before in ("DT", "CD") and not is_past and first != "that":
        return _NOUN | _ADJECTIVE | usual
    if usual == _VERB and not is_past and (after in ("MD", "VBZ", "VBD") or (before == "NN" and is_base)):
        return _NOUN | _VERB
    if usual == _NOUN and (
        following in PARTICLES - {"in", "on", "about"} or (before == "NNS" and is_base and after in ("RB", "IN", "TO"))
    ):
        return _NOUN | _VERB
    if usual & (_ADJECTIVE | _ADVERB):
        return _ADJECTIVE | _ADVERB
    return usual | _ADJECTIVE if modifies or not usual & (_NOUN | _VERB) else usual
