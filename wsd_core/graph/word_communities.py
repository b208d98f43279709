"""Senses as communities of the word graph, with no hubs to start from."""

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.graph.communities import chinese_whispers, louvain
from wsd_core.graph.cooccurrence import Graph
from wsd_core.graph.word_clusters import WordClusters


def cut_by_louvain(graph: Graph, *, resolution: float, seed: int) -> WordClusters:
    first, second, weight = graph.edges
    labels = louvain(graph.n_vertices, first, second, 1 - weight, resolution=resolution, seed=seed)
    return _as_model(graph, labels)


def cut_by_whispers(graph: Graph, *, seed: int) -> WordClusters:
    first, second, weight = graph.edges
    return _as_model(graph, chinese_whispers(graph.n_vertices, first, second, 1 - weight, seed=seed))


def _as_model(graph: Graph, labels: Ints) -> WordClusters:
    """A word scores the share of its edges' strength that stays in its community; a word alone, nothing.

    A community's most frequent word stands for it, and is the parent of the others.
    """
    lemmas, vertices = graph.counts.lemmas, graph.counts.vertices
    first, second, weight = graph.edges
    ends, strength = np.concatenate((first, second)), np.tile(1 - weight, 2)
    inside = np.bincount(ends, strength * np.tile(labels[first] == labels[second], 2), len(labels))
    total = np.bincount(ends, strength, len(labels))

    members = np.flatnonzero(inside)
    _, most_frequent, community, _ = np.unique_all(labels[members])
    hubs = vertices[members[most_frequent]]
    cluster, parent = np.full((2, len(lemmas)), -1, dtype=np.int32)
    score = np.zeros(len(lemmas))
    cluster[vertices[members]], parent[vertices[members]] = community, hubs[community]
    score[vertices[members]] = inside[members] / total[members]
    parent[hubs] = -1
    return WordClusters(lemmas, hubs, cluster, score, parent)
