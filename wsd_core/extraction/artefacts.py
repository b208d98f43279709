"""Occurrences that would come out as senses and are none: repeated text, and uses in proper names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wsd_core.arrays import Flags
from wsd_core.corpus.model import Instance
from wsd_core.garbage import collector_paused
from wsd_core.text.languages import require_known
from wsd_core.text.lexicon import word_type
from wsd_core.text.tags import PartOfSpeech, is_proper_noun
from wsd_core.text.usage import starts_sentence

SHARED_PAIRS = 0.8
"""Of the pairs of neighbouring words around the target, the share that near-duplicates have in common."""
MOST_NAMES = 0.5
"""A word that is a name in more of its uses, such as Java, is studied for its names."""

_REACH, _WINDOW, _RUN, _SHORTEST_SENTENCE, _RIVALS = 120, 14, 4, 6, 4
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]+|[.!?。]")
"""Numbers are left out, since boilerplate differs in its dates. In Chinese and Japanese, each character counts."""
_STOPS = frozenset(".!?。")
_REST_OF_NAME = re.compile(r" (?:(?:of|de|del|di|van|von) (?:the )?)?(\w\w+)")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")


@collector_paused()
def repeats(instances: Sequence[Instance]) -> Flags:
    """Which instances repeat an earlier one: in the words around the target, nearly, or in its whole sentence.

    Two occurrences in one paragraph are no repeats of each other.
    """
    is_repeat = np.zeros(len(instances), np.bool_)
    sentences: set[object] = set()
    windows_with: dict[object, list[list[str]]] = defaultdict(list)
    for row, instance in enumerate(instances):
        left, right = _sides(instance)
        before, after = _to_stop(left), _to_stop(right)
        is_telling = instance.head is not None and len(before) + len(after) >= _SHORTEST_SENTENCE
        sentence = (*before, "", *after) if is_telling else (*left, "", *right)
        is_repeat[row] = sentence in sentences
        sentences.add(sentence)
        if is_repeat[row]:
            continue
        # Near-duplicates share one of these runs of words, so that only a few pairs are compared.
        window = left[:_WINDOW][::-1] + right[:_WINDOW]
        runs = [(at, *side[at : at + _RUN]) for side in (left, right) for at in (0, _RUN) if len(side) >= at + _RUN]
        is_repeat[row] = any(_are_alike(window, other) for run in runs for other in windows_with.get(run, ())[:_RIVALS])
        for run in runs:
            windows_with[run].append(window)
    return is_repeat


def _sides(instance: Instance) -> tuple[list[str], list[str]]:
    """The words to the left of the target and those to its right, nearest first."""
    text = instance.text
    if instance.head is None:
        return [], _WORD.findall(text.lower()) or list(instance.lemmas or ())
    start, end = instance.head
    left, right = text[max(0, start - _REACH) : start], text[end : end + _REACH]
    return _WORD.findall(left.lower())[::-1], _WORD.findall(right.lower())


def _to_stop(words: list[str]) -> list[str]:
    return words[: min(map(words.index, _STOPS.intersection(words)), default=None)]


def _are_alike(one: list[str], other: list[str]) -> bool:
    own, others = set(pairwise(one)), set(pairwise(other))
    return 2 * len(own & others) >= SHARED_PAIRS * (len(own) + len(others))


def has_names(instances: Sequence[Instance], language: str) -> bool:
    """Whether a word is a common one, some of whose uses are in names. Only then are those to be set apart."""
    if not instances or (instances[0].word[0].isupper() and require_known(language) != "de"):
        return False
    return bool(0 < name_uses(instances, language).mean() <= MOST_NAMES)


def name_uses(instances: Sequence[Instance], language: str) -> Flags:
    """Which targets are part of a proper name, by their own tags or else by their capitals. Each is judged alone."""
    language = require_known(language)
    return np.array([_is_name(instance, language) for instance in instances], np.bool_)


def _is_name(instance: Instance, language: str) -> bool:
    if instance.head is None:
        return False
    text, (start, end) = instance.text, instance.head
    tag = next((token.tag for token in instance.tokens or () if token.end > start), "")
    if tag:
        return is_proper_noun(tag)
    if not text[start : start + 1].isupper() or text[start:end].isupper():
        return False
    if language == "de":
        # Every noun has a capital, but an adjective has one only in a name: die Deutsche Bank.
        before = re.search(r"(\w+e[mnrs]?) $", text[max(0, start - 40) : start])
        if not before or not before[1].istitle() or starts_sentence(text, start - len(before[0])):
            return False
        return word_type("de", before[1].lower()).pos == PartOfSpeech.ADJECTIVE
    if _is_heading(text, start, end):
        return False
    if not starts_sentence(text, start):
        return True
    rest = _REST_OF_NAME.match(text, end)
    return rest is not None and rest[1].istitle()


def _is_heading(text: str, start: int, end: int) -> bool:
    """In title case, a capital says nothing."""
    words = _LONG_WORD.findall(text, max(0, start - 60), end + 60)
    inner = words[1:] if start > 60 else words
    return len(inner) >= 4 and all(word[0].isupper() for word in inner)
