"""HyperLex for people to read: a graph and hubs that suit any number of contexts, and a tree that fits on a page."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.graph.cooccurrence import Graph, count_cooccurrences, drop_heavy_edges, rank_words
from wsd_core.graph.hub_scores import grow_tree
from wsd_core.graph.hubs import pick_hubs
from wsd_core.text.tokens import ContentWords

MAX_HUBS = 40
MAX_EDGE_WEIGHT = 0.7
WORDS_SHOWN, HUBS_PER_SENSE = 56, 3


class Branch(NamedTuple):
    word: int
    sense: int
    parent: int | None
    """None for a hub, which hangs from its sense."""
    frequency: int
    """The contexts of its sense that hold it."""


def scaled_graph(words: ContentWords) -> Graph:
    """An edge needs one shared context among 200, five among 5,000 and fifteen among 50,000."""
    min_shared = max(1, math.ceil(math.sqrt(len(words.offsets) - 1) / 15))
    incidence = rank_words(words, min_content_words=0)
    counts = count_cooccurrences(incidence, min_shared=min_shared, min_frequency=min_shared + 1)
    (graph,), _ = drop_heavy_edges(counts, max_weight=np.array([MAX_EDGE_WEIGHT]))
    return graph


def frequent_hubs(graph: Graph) -> Ints:
    """Many more hubs than senses, since merging can join two but never part one."""
    (hubs,), _ = pick_hubs(graph, min_neighbours=np.array([1]), max_mean_weight=np.ones(1), min_share=np.zeros(1))
    # One very common word can bar all the others, so the most frequent of those make up the number.
    others = (np.bincount(hubs, minlength=graph.n_vertices)[:MAX_HUBS] == 0).nonzero()[0]
    return np.concatenate([hubs, others], dtype=np.int32)[:MAX_HUBS]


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
