"""Choosing words to merge: common enough, about equally common, and unrelated."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from wsd_core.arrays import Floats
from wsd_core.extraction.sources import Text
from wsd_core.text.languages import stop_words
from wsd_core.text.roots import root_classes
from wsd_core.text.tokeniser import tokenise
from wsd_core.text.tokens import ContentWords, PartOfSpeech
from wsd_core.text.word_types import word_type

GREATEST_RATIO = 1.5
"""Between the numbers of paragraphs that hold the two words of a pair."""
GREATEST_OVERLAP = 0.1
"""The share of either word's contexts that may hold the other word."""
_TYPES_CONSIDERED = 20_000


def count_nouns(texts: Iterable[Text], language: str, stopwords: frozenset[str] | None) -> Counter[str]:
    """How often each common noun occurs; without a tagger, each lemma that is no stop word."""
    chunks: Counter[str] = Counter()
    for text in texts:
        for block in text.blocks:
            chunks.update(block.text[block.own.start : block.own.stop].split())
    spellings: Counter[str] = Counter()
    for chunk, count in chunks.items():
        for spelling in tokenise(chunk, language):
            spellings[spelling] += count
    stops = stop_words(language) if stopwords is None else stopwords
    nouns: Counter[str] = Counter()
    for spelling, count in spellings.most_common(_TYPES_CONSIDERED):
        if len(spelling) > 2 and spelling.isalpha() and (spelling.islower() or language == "de"):
            form, lemma, tag, pos, _ = word_type(language, spelling)
            is_noun = pos in (PartOfSpeech.NOUN, PartOfSpeech.UNKNOWN) and tag != "NE"
            if is_noun and lemma.isalpha() and stops.isdisjoint((form, lemma)):
                nouns[lemma.capitalize() if language == "de" else lemma] += count
    return nouns


def nearest_in_frequency(counts: Mapping[str, int], ideal: int, how_many: int, language: str) -> list[str]:
    """The words whose counts are nearest to `ideal`, one per root. The very commonest have no topic."""
    words = sorted(counts, key=lambda word: (abs(math.log(counts[word] / ideal)), word))
    by_root: dict[str, str] = {}
    for word, root in zip(words, root_classes(words, language), strict=True):
        by_root.setdefault(root, word)
    return list(by_root.values())[:how_many]


def unrelated_pairs(contexts: Mapping[str, ContentWords], seen: Mapping[str, int]) -> list[tuple[str, str]]:
    """Pairs that share no word, those whose contexts are least alike first."""
    words = list(contexts)
    holding = [Counter(lemma for row in contexts[word].lists() for lemma in set(row)) for word in words]
    similarity = _similarities(holding)

    def suits(one: int, other: int) -> bool:
        overlap = holding[one][words[other].lower()] / (len(contexts[words[one]].offsets) - 1)
        return seen[words[one]] <= GREATEST_RATIO * seen[words[other]] and overlap <= GREATEST_OVERLAP

    pairs, free = [], set(range(len(words)))
    for one, other in sorted(combinations(range(len(words)), 2), key=lambda pair: float(similarity[pair])):
        if {one, other} <= free and suits(one, other) and suits(other, one):
            free -= {one, other}
            pairs.append((words[one], words[other]))
    return pairs


def _similarities(holding: Sequence[Counter[str]]) -> Floats:
    """Cosines between the words' context vectors, weighted by tf-idf."""
    column = {lemma: number for number, lemma in enumerate(sorted(set().union(*holding)))}
    vectors = np.zeros((len(holding), len(column)), np.float32)
    for vector, counts in zip(vectors, holding, strict=True):
        vector[[column[lemma] for lemma in counts]] = list(counts.values())
    vectors *= np.log((1 + len(holding)) / np.count_nonzero(vectors, axis=0))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return vectors @ vectors.T
