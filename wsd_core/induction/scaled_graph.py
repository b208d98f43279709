"""HyperLex's graph and hubs, with thresholds that follow the number of contexts."""

import math

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.graph.cooccurrence import Graph, count_cooccurrences, drop_heavy_edges, rank_words
from wsd_core.graph.hubs import pick_hubs
from wsd_core.text.tokens import ContentWords

MAX_HUBS = 40
MAX_EDGE_WEIGHT = 0.7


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
    others = np.setdiff1d(np.arange(min(graph.n_vertices, MAX_HUBS), dtype=np.int32), hubs)
    return np.concatenate([hubs, others])[:MAX_HUBS]
