"""What each word scores for the hubs: by the spanning tree that hangs it under one, or by its links to several."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.graph.cooccurrence import Graph, strengths
from wsd_core.graph.word_clusters import WordClusters, weighted_hub_vectors
from wsd_core.kernel import kernel
from wsd_core.text.tokens import ContentWords
from wsd_core.weights import Weights

if TYPE_CHECKING:
    from scipy.sparse import csc_array

LINK_SCORE = 0.5
"""The length of the vector of a word's scores for the hubs beside it. A hub scores 1 for itself."""


class HubScores(NamedTuple):
    """Lemma i scores `values[offsets[i]:offsets[i + 1]]`, for the hubs numbered in that range of `labels`."""

    lemmas: tuple[str, ...]
    hubs: Ints
    """Each hub's lemma."""
    offsets: Ints
    labels: Ints
    values: Floats

    def by_cluster(self) -> csc_array:
        """The scores, with a row per hub and a column per lemma."""
        from scipy.sparse import csc_array

        return csc_array((self.values, self.labels, self.offsets), (len(self.hubs), len(self.lemmas)))


def grow_tree(graph: Graph, hubs: Ints) -> WordClusters:
    """Join the hubs to the target at weight 0. A word at distance d under a hub scores 1 / (1 + d) for it.

    That tree is the graph's spanning forest, less each edge that would join two hubs' components.
    """
    lemmas, vertices, *_, forest = graph.counts
    return WordClusters(lemmas, *_hang(*forest[:3], *forest.adjacency, graph.n_edges, hubs, vertices, len(lemmas)))


@kernel
def _hang(
    graph_edge: Ints,
    weight: Floats,
    joins: Ints,
    offsets: Ints,
    neighbours: Ints,
    forest_edge: Ints,
    n_edges: int,
    hubs: Ints,
    vertices: Ints,
    n_lemmas: int,
) -> tuple[Ints, Ints, Floats, Ints]:
    n_vertices = len(vertices)
    has_hub, in_tree = np.zeros(2 * n_vertices, np.int32), np.zeros(n_vertices, np.int32)
    cluster, parent = np.empty(n_lemmas, np.int32), np.empty(n_lemmas, np.int32)
    cluster[:] = parent[:] = -1
    score, distance = np.zeros(n_lemmas, np.float64), np.zeros(n_vertices, np.float64)
    queue, hub_lemmas = np.empty(n_vertices, np.int32), np.empty(len(hubs), np.int32)
    for number in range(len(hubs)):
        queue[number], hub_lemmas[number] = hubs[number], vertices[hubs[number]]
        has_hub[hubs[number]], cluster[hub_lemmas[number]] = 1, number

    for edge in range(len(joins)):
        if graph_edge[edge] >= n_edges:
            break
        one, other = has_hub[joins[edge, 0]], has_hub[joins[edge, 1]]
        has_hub[n_vertices + edge], in_tree[edge] = one | other, 1 - (one & other)

    n_done, n_queued = 0, len(hubs)
    while n_done < n_queued:
        vertex = queue[n_done]
        n_done += 1
        lemma = vertices[vertex]
        score[lemma] = 1 / (1 + distance[vertex])
        for entry in range(offsets[vertex], offsets[vertex + 1]):
            edge, child = forest_edge[entry], neighbours[entry]
            if in_tree[edge]:
                in_tree[edge] = 0
                distance[child] = distance[vertex] + weight[edge]
                cluster[vertices[child]], parent[vertices[child]] = cluster[lemma], lemma
                queue[n_queued] = child
                n_queued += 1
    return hub_lemmas, cluster, score, parent


def share_words(graph: Graph, hubs: Ints, tree: WordClusters, *, sharing: float) -> HubScores:
    """Blend the tree's scores with links: a word scores for every hub beside it, by their edge's strength."""
    from scipy.sparse import csr_array

    shape = len(tree.lemmas), len(hubs)
    scores = (1 - sharing) * tree.by_cluster().T.tocsr()
    if sharing:
        links = strengths(graph)[hubs].tocoo()
        length = np.sqrt(np.bincount(links.col, links.data**2))[links.col]
        neighbours = graph.counts.vertices[links.col]
        scores += csr_array((sharing * LINK_SCORE * links.data / length, (neighbours, links.row)), shape)
        scores += csr_array((np.full(len(hubs), sharing), (tree.hubs, np.arange(len(hubs)))), shape)
    return HubScores(tree.lemmas, tree.hubs, scores.indptr, scores.indices, scores.data)


def shared_hub_vectors(model: HubScores, words: ContentWords, *, decay: float) -> Weights:
    """Sum the scores of each context's words per hub, each occurrence weighted by its distance."""
    from scipy.sparse import csr_array

    n_lemmas, n_hubs = len(model.lemmas), len(model.hubs)
    # With each lemma as a cluster of its own, this counts the words that the model knows.
    each = np.arange(n_lemmas, dtype=np.int32)
    alone = WordClusters(model.lemmas, each, each, np.ones(n_lemmas), np.full(n_lemmas, -1))
    counts = weighted_hub_vectors(alone, words, decay=decay)
    sums = csr_array((counts.values, counts.labels, counts.offsets), (counts.n_rows, n_lemmas)) @ model.by_cluster().T
    return Weights(sums.indptr.astype(np.int32), sums.indices.astype(np.int32), sums.data, n_hubs)
