"""Sense-tagged corpora from untagged text: two unrelated words become the two senses of one.

The idea is from Gale, Church and Yarowsky (1992) and Schütze (1992).
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, scale_to_unit_rows
from wsd_core.corpus.contexts import Contexts
from wsd_core.corpus.model import Corpus, Instance
from wsd_core.errors import WsdError
from wsd_core.extraction.find import Found, search_sources
from wsd_core.extraction.mending import Mender
from wsd_core.extraction.paragraphs import blocks
from wsd_core.extraction.sources import Marked, Passages, Text, read_sources
from wsd_core.text.analyser import annotate
from wsd_core.text.content import content_words
from wsd_core.text.language_check import check_language
from wsd_core.text.languages import SEGMENTERS, require_known, stop_words
from wsd_core.text.lexicon import lemma_of, root_classes, word_type
from wsd_core.text.spelling import LETTER, folded, tokenise
from wsd_core.text.tags import PartOfSpeech
from wsd_core.text.tokens import ContentWords

FEWEST_CONTEXTS = 10
"""Per sense."""
_CANDIDATES_PER_PAIR = 6
_FEWEST_CANDIDATES = 40
GREATEST_RATIO = 1.5
"""Between the numbers of paragraphs that hold the two words of a pair."""
GREATEST_OVERLAP = 0.1
"""The share of either word's contexts that may hold the other word."""
_TYPES_CONSIDERED = 20_000
_WORD = re.compile(f"{LETTER}+")
_AN = re.compile(r"\b([Aa])[Nn](?=\W+$)")


class PseudowordCorpora(NamedTuple):
    """They share no word. Half of each sense's contexts are for training, and half for testing."""

    tune: Corpus
    test: Corpus


def pseudoword_corpora(
    sources: Sequence[Path],
    *,
    words: int = 10,
    max_contexts: int = 200,
    language: str = "en",
    encoding: str | None = None,
    stopwords: frozenset[str] | None = None,
    text_column: str = "text",
    seed: int = 0,
) -> PseudowordCorpora:
    """Up to `words` pseudowords for each corpus, each with up to `max_contexts` contexts per sense."""
    language = require_known(language)
    if language in SEGMENTERS:
        raise WsdError(f"Pseudowords need text with spaces between its words, which the language {language} lacks.")
    if words < 1 or max_contexts < FEWEST_CONTEXTS:
        raise WsdError(f"Ask for at least 1 word (--words) and {FEWEST_CONTEXTS} contexts (--max-contexts).")
    for source in sources:
        if str(source) == "-" or Path(source).is_fifo():
            raise WsdError(f"{source}: is a pipe, but the text must be read twice. Save it to a file first.")

    def texts() -> Iterator[Text | Passages]:
        opened = read_sources(sources, encoding, text_column)
        return (source.as_passages() if isinstance(source, Marked) else source for source in opened)

    counts = {word: n for word, n in count_nouns(texts(), language, stopwords).items() if n >= FEWEST_CONTEXTS}
    how_many = max(_FEWEST_CANDIDATES, 2 * words * _CANDIDATES_PER_PAIR)
    candidates = nearest_in_frequency(counts, 2 * max_contexts, how_many, language)
    found = search_sources(texts(), candidates, language, max_contexts=max_contexts, seed=seed, distinct=True)
    # A repeated paragraph must not be both trained and tested on.
    instances = {
        word: tuple({occurrence.instance.text: occurrence.instance for occurrence in kept}.values())
        for word, kept in found.occurrences.items()
    }
    check_language([instance.text for kept in instances.values() for instance in kept], language)
    common = [
        Contexts(word, kept, 0, 0, language, stopwords)
        for word, kept in instances.items()
        if len(kept) >= FEWEST_CONTEXTS
    ]
    contexts = {one.word: content_words(tokens, pos="n") for one, tokens in zip(common, annotate(common), strict=True)}
    pairs = unrelated_pairs(contexts, found.seen)[: 2 * words]
    if len(pairs) < 2:
        raise WsdError(
            f"The text is too small: it gives {len(pairs)} of the 2 pairs of unrelated words needed, each "
            f"word in {FEWEST_CONTEXTS} or more paragraphs. Give more text, or text on more topics."
        )

    def corpus(name: str, first: int) -> Corpus:
        merged = [
            instance
            for number in range(first, len(pairs), 2)
            for instance in _merged(f"pseudoword{number + 1}", pairs[number], instances, found, language, seed)
        ]
        return Corpus(name, tuple(merged), language, stopwords)

    # Dealt in turn, so that neither corpus gets the easier pairs.
    return PseudowordCorpora(corpus("tune", 0), corpus("test", 1))


def _merged(
    name: str,
    pair: tuple[str, str],
    instances: dict[str, tuple[Instance, ...]],
    found: Found,
    language: str,
    seed: int,
) -> list[Instance]:
    random = Random(f"{seed} {name}")
    masks = [Mask(name, [word, *found.forms[word]], language) for word in pair]
    merged = []
    for word, mask, other in zip(pair, masks, reversed(masks), strict=True):
        # A paragraph that holds both words has no one sense.
        kept = [mask.applied(instance) for instance in instances[word] if not other.occurs_in(instance.text)]
        random.shuffle(kept)
        merged += [instance._replace(split="test" if n % 2 else "train") for n, instance in enumerate(kept)]
    random.shuffle(merged)
    return [instance._replace(id=f"{name}.{n}", document=None, columns=()) for n, instance in enumerate(merged, 1)]


def count_nouns(texts: Iterable[Text | Passages], language: str, stopwords: frozenset[str] | None) -> Counter[str]:
    """How often each common noun occurs; without a tagger, each lemma that is no stop word."""
    chunks: Counter[str] = Counter()
    for text in texts:
        if isinstance(text, Text):
            parts = (block.text[block.own.start : block.own.stop] for block in blocks(text.stream, Mender(language)))
        else:
            parts = (passage.text for passage in text.passages)
        for part in parts:
            chunks.update(part.split())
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
    return scale_to_unit_rows(vectors) @ vectors.T


class Mask:
    """Writes `name` in place of every word that shares a root or a lemma with one of `forms`."""

    def __init__(self, name: str, forms: Iterable[str], language: str) -> None:
        self._name, self._language = name, language
        self._forms = {folded(form, language) for form in forms}
        self._roots = set(root_classes(list(self._forms), language))
        self._gives_away = cache(self._is_related)

    def _is_related(self, word: str) -> bool:
        language = self._language
        return root_classes([word], language)[0] in self._roots or lemma_of(word, language) in self._forms

    def occurs_in(self, text: str) -> bool:
        return any(map(self._gives_away, _WORD.findall(text.replace("_", " "))))

    def applied(self, instance: Instance) -> Instance:
        """The instance as an occurrence of the pseudoword, whose sense is the word that it was."""
        assert instance.head is not None
        before = self._masked(instance.text[: instance.head[0]], ends_at_name=True)
        after = self._masked(instance.text[instance.head[1] :])
        return instance._replace(
            word=self._name,
            text=before + self._name + after,
            head=(len(before), len(before) + len(self._name)),
            senses=(instance.word,),
            tokens=None,
        )

    def _masked(self, text: str, *, ends_at_name: bool = False) -> str:
        parts, done = [], 0
        for word in _WORD.finditer(text.replace("_", " ")):
            if self._gives_away(word[0]):
                parts += [self._before_name(text[done : word.start()]), self._name]
                done = word.end()
        return "".join(parts) + (self._before_name(text[done:]) if ends_at_name else text[done:])

    def _before_name(self, text: str) -> str:
        """An English "an" would tell that the word began with a vowel."""
        return _AN.sub(r"\1", text) if self._language == "en" else text
