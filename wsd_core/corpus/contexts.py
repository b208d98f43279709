"""One target word's share of a corpus, divided so that no stage can see a test tag."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np
from cachetools import cached

from wsd_core.arrays import Floats, Ints
from wsd_core.cache import digest
from wsd_core.corpus.model import SPLITS, Corpus, Instance


@dataclass(frozen=True, eq=False)
class Contexts:
    """A word's instances without their tags: the training ones, then the test ones, then base text.

    Within each split they are shuffled by their content, so their order says nothing about their senses.
    """

    word: str
    instances: tuple[Instance, ...]
    n_train: int
    n_test: int
    language: str
    stopwords: frozenset[str] | None
    positions: tuple[int, ...] = ()
    """Each instance's place among the word's in its source, for systems that go by the order of a text."""

    def __len__(self) -> int:
        return len(self.instances)

    def __deepcopy__(self, memo: object) -> Contexts:
        """Nothing in it can be changed."""
        return self

    @property
    def texts(self) -> list[str]:
        return [instance.text for instance in self.instances]

    @property
    def test(self) -> slice:
        return slice(self.n_train, self.n_train + self.n_test)

    @cached_property
    def digest(self) -> str:
        stopwords = None if self.stopwords is None else sorted(self.stopwords)
        return digest(self.word, self.instances, self.language, stopwords)


class Training(NamedTuple):
    """The training split's tags. Training context i has the tags `tags[offsets[i]:offsets[i + 1]]`."""

    senses: tuple[str, ...]
    """Most frequent first, then by id, so that taking the first maximum breaks ties as the paper does."""
    frequencies: Floats
    """An instance with k tags gives 1/k to each."""
    offsets: Ints
    tags: Ints
    n_test: int
    """How many contexts follow the training ones and await an answer."""

    @property
    def n_train(self) -> int:
        return len(self.offsets) - 1

    @classmethod
    def from_tags(cls, tag_lists: list[tuple[str, ...]], n_test: int) -> Training:
        # Exact sums: a tie must not hang on the order in which thirds were added.
        counts: dict[str, Fraction | int] = defaultdict(int)
        for tags in tag_lists:
            for tag in tags:
                counts[tag] += 1 if len(tags) == 1 else Fraction(1, len(tags))
        senses = tuple(sorted(counts, key=lambda sense: (-counts[sense], sense)))
        numbers = {sense: number for number, sense in enumerate(senses)}
        return cls(
            senses,
            frequencies=np.array([float(counts[sense]) for sense in senses]),
            offsets=np.cumsum([0, *map(len, tag_lists)], dtype=np.int32),
            tags=np.array([numbers[tag] for tags in tag_lists for tag in tags], dtype=np.int32),
            n_test=n_test,
        )

    def shares(self) -> Floats:
        """A row per training context and a column per sense: 1/k for each of its k tags."""
        sizes = np.diff(self.offsets)
        rows = np.repeat(np.arange(self.n_train), sizes)
        shares = np.zeros((self.n_train, len(self.senses)))
        np.add.at(shares, (rows, self.tags), 1 / sizes[rows])
        return shares


class Word(NamedTuple):
    contexts: Contexts
    training: Training
    gold: tuple[tuple[str, ...], ...]
    """The test contexts' tags, for the scorer alone."""
    gold_weights: tuple[tuple[float, ...], ...] = ()
    """Those tags' weights. A context that the key does not grade has none."""

    @classmethod
    def of(cls, word: str, instances: Sequence[Instance], language: str, stopwords: frozenset[str] | None) -> Word:
        """Context i is `instances[contexts.positions[i]]`, without its tags."""
        positions = sorted(range(len(instances)), key=list(map(_rank, instances)).__getitem__)
        ordered = [instances[place] for place in positions]
        train, test = ([one for one in ordered if one.split == split] for split in ("train", "test"))
        untagged = tuple(one._replace(senses=(), weights=()) for one in ordered)
        return cls(
            Contexts(word, untagged, len(train), len(test), language, stopwords, tuple(positions)),
            Training.from_tags([one.senses for one in train], len(test)),
            tuple(one.senses for one in test),
            tuple(one.weights for one in test),
        )


def _rank(instance: Instance) -> tuple[int, int, str, str]:
    """An order that the content alone decides. Many files are sorted by sense, which would give the tags away."""
    content = instance.text or " ".join(instance.lemmas or ())
    return SPLITS.index(instance.split), crc32(content.encode(errors="replace")), content, instance.id


@cached(WeakKeyDictionary(), key=lambda corpus: corpus)
def split_by_word(corpus: Corpus) -> list[Word]:
    """Divide a corpus into what stages take: each word's untagged contexts and training tags.

    Args:
        corpus: From `load_corpus`.

    Returns:
        Its target words, in code-point order. They are kept for as long as the corpus is.

    >>> [len(word.contexts) for word in split_by_word(wsd.load_corpus("sample-tune"))]
    [66, 66, 66]
    """
    groups: dict[str, list[Instance]] = defaultdict(list)
    for instance in corpus.instances:
        groups[instance.word].append(instance)
    return [Word.of(word, groups[word], corpus.language, corpus.stopwords) for word in sorted(groups)]
