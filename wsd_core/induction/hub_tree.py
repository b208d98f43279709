"""The part of a hub tree that fits on a page: each sense's typical words, hung under its hubs."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.graph.cooccurrence import Graph, count_cooccurrences, rank_words
from wsd_core.graph.tree import grow_tree
from wsd_core.text.tokens import ContentWords

WORDS_SHOWN, HUBS_PER_SENSE = 56, 3


class Branch(NamedTuple):
    word: int
    sense: int
    parent: int | None
    """None for a hub, which hangs from its sense."""
    frequency: int
    """The contexts of its sense that hold it."""


def hub_tree(words: ContentWords, sense: Ints, typical: list[list[int]], hubs: Collection[str]) -> list[Branch]:
    """HyperLex's spanning tree of each sense's typical words, over that sense's contexts.

    A sense's hubs are its first word, and the most typical of the system's `hubs`.
    """
    shown = [lemmas[: max(3, WORDS_SHOWN // len(typical))] for lemmas in typical]
    owner = np.full(len(words.lemmas), -2)
    for number, lemmas in enumerate(shown):
        owner[lemmas] = number
    kept = np.flatnonzero(owner[words.lemma] == np.repeat(sense, np.diff(words.offsets)))
    own = ContentWords(kept.searchsorted(words.offsets), words.lemma[kept], words.distance[kept], words.lemmas)
    counts = count_cooccurrences(rank_words(own, min_content_words=0), min_shared=1, min_frequency=1)
    candidates = [[w for w in lemmas if w == lemmas[0] or words.lemmas[w] in hubs] for lemmas in shown]
    roots = [word for lemmas in candidates for word in lemmas[:HUBS_PER_SENSE]]
    root_vertices = np.flatnonzero(np.isin(counts.vertices, roots)).astype(np.int32)
    parent = grow_tree(Graph(counts, len(counts.edges.weight)), root_vertices).parent.tolist()
    frequency = dict(zip(counts.vertices.tolist(), counts.frequency.tolist(), strict=True))
    return [
        Branch(word, number, parent[word] if parent[word] >= 0 else None, frequency[word])
        for number, lemmas in enumerate(shown)
        for word in lemmas
    ]
