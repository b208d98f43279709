"""The model of every system that cuts the word graph, and how it reads a context."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.graph.cooccurrence import Graph
from wsd_core.kernel import kernel
from wsd_core.text.tokens import ContentWords
from wsd_core.weights import Weights

if TYPE_CHECKING:
    import networkx as nx
    from scipy.sparse import csr_array


class WordClusters(NamedTuple):
    """`cluster`, `score` and `parent` have an entry per lemma."""

    lemmas: tuple[str, ...]
    hubs: Ints
    """Per cluster, the lemma that stands for it."""
    cluster: Ints
    """-1 for a word that reaches no hub."""
    score: Floats
    parent: Ints
    """The next lemma on the way to the hub, or -1."""

    def by_cluster(self) -> csr_array:
        """The scores, with a row per cluster and a column per lemma."""
        from scipy.sparse import csr_array

        hung = np.flatnonzero(self.cluster >= 0)
        return csr_array((self.score[hung], (self.cluster[hung], hung)), (len(self.hubs), len(self.lemmas)))


def hub_vectors(model: WordClusters, words: ContentWords, emphasis: Floats | None = None) -> Weights:
    """Sum the scores of each context's words per cluster, counting each occurrence once, or by its `emphasis`."""
    cluster, score = model.cluster, model.score
    if model.lemmas is not words.lemmas:
        known = {lemma: number for number, lemma in enumerate(model.lemmas)}
        numbers = np.array([known.get(lemma, -1) for lemma in words.lemmas], dtype=np.int32)
        cluster, score = np.append(cluster, np.int32(-1))[numbers], np.append(score, 0.0)[numbers]
    n_clusters = len(model.hubs)
    return Weights(*_sum_scores(words.offsets, words.lemma, emphasis, cluster, score, n_clusters), n_clusters)


def weighted_hub_vectors(model: WordClusters, words: ContentWords, *, decay: float) -> Weights:
    """Hub vectors in which a word d tokens from the target counts 1 / d ** decay."""
    return hub_vectors(model, words, words.distance ** -float(decay))


@kernel
def _sum_scores(
    offsets: Ints, lemma: Ints, emphasis: Floats | None, cluster: Ints, score: Floats, n_clusters: int
) -> tuple[Ints, Ints, Floats]:
    rows = np.zeros(len(offsets), np.int32)
    labels, values = np.empty(len(lemma) + 1, np.int32), np.empty(len(lemma), np.float64)
    sums, scoring = np.zeros(n_clusters, np.float64), np.empty(len(lemma), np.uint32)
    size = 0
    for context in range(len(offsets) - 1):
        # Whether a word scores is unpredictable, so nothing branches on it. Unsigned indices skip a test for sign.
        n_scoring = 0
        for token in range(np.uint32(offsets[context]), np.uint32(offsets[context + 1])):
            scoring[n_scoring] = token
            n_scoring += cluster[np.uint32(lemma[token])] >= 0
        for token in scoring[:n_scoring]:
            label, value = np.uint32(cluster[np.uint32(lemma[token])]), score[np.uint32(lemma[token])]
            if emphasis is not None:
                value *= emphasis[token]
            labels[size] = label
            size += (sums[label] == 0) & (value > 0)
            sums[label] += value
        rows[context + 1] = size
        for entry in range(rows[context], size):
            values[entry], sums[labels[entry]] = sums[labels[entry]], 0
    return rows, labels[:size], values[:size]


def to_networkx(graph: Graph, model: WordClusters | None = None) -> nx.Graph[str]:
    """Turn a word's co-occurrence graph into a networkx graph, with attributes that GraphML can hold.

    Args:
        graph: The output of a system's `graph` stage.
        model: The word clusters found in it: the output of the `model` stage, or of `tree` where there is one.

    Returns:
        A graph whose nodes are lemmas, most frequent first. A node has its `frequency` in contexts. With a model,
        one that reaches a hub also has that `hub`, its `cluster` number and its `score`. An edge has HyperLex's
        `weight`, which is a distance, and `strength`, which is 1 - weight: give that one to layouts, PageRank and
        community methods.

    Example:
        >>> import wsd
        >>> hyperlex = wsd.resolve_system("hyperlex")
        >>> crane = wsd.split_by_word(wsd.load_corpus("sample-tune"))[:1]
        >>> (found,) = wsd.run_setting(hyperlex, crane, hyperlex.setting({"p1": 2}), ["graph", "model"])
        >>> network = wsd.to_networkx(found["graph"], found["model"])
        >>> sorted(network.nodes["bird"])
        ['cluster', 'frequency', 'hub', 'score']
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
