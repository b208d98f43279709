"""A model in which a word may score for several hubs, and how it reads a context."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.graph.cooccurrence import Graph, strengths
from wsd_core.graph.word_clusters import WordClusters, hub_vectors
from wsd_core.text.tokens import ContentWords
from wsd_core.weights import Weights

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


def share_words(graph: Graph, hubs: Ints, tree: WordClusters, *, sharing: float) -> HubScores:
    """Blend the tree's scores with links: a word scores for every hub beside it, by their edge's strength."""
    from scipy.sparse import csr_array

    shape = len(tree.lemmas), len(hubs)
    hung = np.flatnonzero(tree.cluster >= 0)
    scores = csr_array(((1 - sharing) * tree.score[hung], (hung, tree.cluster[hung])), shape)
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
    sums = csr_array((counts.values, counts.labels, counts.offsets), (counts.n_rows, n_lemmas)) @ csr_array(
        (model.values, model.labels, model.offsets), (n_lemmas, n_hubs)
    )
    return Weights(sums.indptr.astype(np.int32), sums.indices.astype(np.int32), sums.data, n_hubs)


def weighted_hub_vectors(model: WordClusters, words: ContentWords, *, decay: float) -> Weights:
    """Hub vectors in which a word d tokens from the target counts 1 / d ** decay."""
    return hub_vectors(model, words, words.distance ** -float(decay))
