"""The minimum spanning tree that hangs every word under one hub."""

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.graph.cooccurrence import Graph
from wsd_core.graph.word_clusters import WordClusters
from wsd_core.kernel import kernel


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
