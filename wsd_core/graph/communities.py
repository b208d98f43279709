"""Communities of any weighted graph. Each method labels every node, with the largest community first."""

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.errors import needs_extra
from wsd_core.graph.cooccurrence import Graph
from wsd_core.graph.word_clusters import WordClusters


def louvain(n_nodes: int, first: Ints, second: Ints, strength: Floats, *, resolution: float, seed: int) -> Ints:
    """Maximise modularity (Blondel et al. 2008). A higher `resolution` gives more and smaller communities.

    Edge i joins `first[i]` and `second[i]`, in no direction. The strengths of repeated edges add up.
    """
    if not strength.any():
        return np.arange(n_nodes, dtype=np.int32)
    from scipy.sparse import csr_matrix

    with needs_extra("graphs", "Louvain"):
        from sknetwork.clustering import Louvain

    # The library visits nodes in their order, so this is all the chance there is.
    place = np.random.default_rng(seed).permutation(n_nodes)
    links = csr_matrix((strength, (place[first], place[second])), shape=(n_nodes, n_nodes))
    method = Louvain(resolution, "newman", sort_clusters=False, return_probs=False, return_aggregate=False)
    return _largest_first(method.fit_predict(links + links.T)[place])


def chinese_whispers(n_nodes: int, first: Ints, second: Ints, strength: Floats, *, seed: int) -> Ints:
    """In random order, give each node its neighbours' strongest label, until none changes (Biemann 2006)."""
    import networkx as nx

    graph = nx.empty_graph(n_nodes)
    # Whole numbers add up exactly, so rounding cannot keep a tied node changing sides for ever.
    votes = np.rint(strength * 2**30).tolist()
    graph.add_weighted_edges_from(zip(first.tolist(), second.tolist(), votes, strict=True))
    labels = np.empty(n_nodes, dtype=np.int32)
    for label, nodes in enumerate(nx.community.asyn_lpa_communities(graph, weight="weight", seed=seed)):
        labels[list(nodes)] = label
    return _largest_first(labels)


def _largest_first(labels: Ints) -> Ints:
    """Renumber communities by falling size, and then by their first node."""
    _, first_node, community, size = np.unique_all(labels)
    return np.lexsort((first_node, -size)).argsort().astype(np.int32)[community]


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
