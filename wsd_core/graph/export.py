"""The word graph as users get it."""

from typing import TYPE_CHECKING

from wsd_core.graph.cooccurrence import Graph
from wsd_core.graph.word_clusters import WordClusters

if TYPE_CHECKING:
    import networkx as nx


def to_networkx(graph: Graph, model: WordClusters | None = None) -> "nx.Graph[str]":
    """Lemmas as nodes, most frequent first, with attributes that GraphML can hold.

    A node has its `frequency` in contexts. With a model, one that reaches a hub also has that `hub`,
    its `cluster` number and its `score`. An edge has HyperLex's `weight`, which is a distance, and
    `strength`, which is 1 - weight: give that one to layouts, PageRank and community methods.
    """
    import networkx as nx

    names = [graph.counts.lemmas[lemma] for lemma in graph.counts.vertices.tolist()]
    network: nx.Graph[str] = nx.Graph()
    for name, frequency in zip(names, graph.counts.frequency.tolist(), strict=True):
        network.add_node(name, frequency=frequency)
    for first, second, weight in zip(*(column.tolist() for column in graph.edges), strict=True):
        network.add_edge(names[first], names[second], weight=weight, strength=1 - weight)
    if model is not None:
        for name, cluster, score in zip(model.lemmas, model.cluster.tolist(), model.score.tolist(), strict=True):
            if cluster >= 0 and name in network:
                network.add_node(name, hub=model.lemmas[model.hubs[cluster]], cluster=cluster, score=score)
    return network
