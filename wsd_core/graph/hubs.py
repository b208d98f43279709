"""Hubs: the words that stand for a target's senses."""

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.graph.cooccurrence import Graph
from wsd_core.kernel import kernel

TOLERANCE = 1e-9
"""So that rounding cannot push a mean weight that sits on its threshold over it."""


def pick_hubs(
    graph: Graph, *, min_neighbours: Ints, max_mean_weight: Floats, min_share: Floats
) -> tuple[list[Ints], Ints]:
    """Take frequent, tightly linked words as hubs; a hub's neighbours cannot become hubs."""
    frequency = graph.counts.frequency
    n_candidates = (-frequency / frequency.sum()).searchsorted(-min_share, side="right")
    by_frequency = np.arange(graph.n_vertices, dtype=np.int32)
    return hubs_among(graph, by_frequency, n_candidates, min_neighbours, max_mean_weight)


def hubs_among(
    graph: Graph, ranking: Ints, n_candidates: Ints, min_neighbours: Ints, max_mean_weight: Floats
) -> tuple[list[Ints], Ints]:
    """The distinct hub lists of many settings, each of which walks the first `n_candidates` of `ranking`.

    One walk serves many settings. Fewer candidates give a prefix of its hubs, and stricter thresholds
    give the same hubs for as long as all of them pass.
    """
    limit = max_mean_weight + TOLERANCE
    hub_lists: dict[bytes, int] = {}
    index = np.empty(len(limit), dtype=np.int64)
    waiting = np.lexsort((-limit, min_neighbours))
    while len(waiting):
        laxest = waiting[0]
        places, sizes, means = _walk(
            *graph.counts.adjacency,
            graph.counts.edges.weight,
            graph.n_edges,
            ranking[: n_candidates[waiting].max()],
            min_neighbours[laxest],
            limit[laxest],
        )
        lengths, limits = places.searchsorted(n_candidates[waiting]), limit[waiting]
        served = (min_neighbours[waiting] <= sizes[lengths]) & (means[lengths] <= limits) & (limits <= limit[laxest])
        lengths = lengths[served]
        hubs, numbers = ranking[places], np.bincount(lengths)
        for length in numbers.nonzero()[0].tolist():
            numbers[length] = hub_lists.setdefault(hubs[:length].tobytes(), len(hub_lists))
        index[waiting[served]] = numbers[lengths]
        waiting = waiting[~served]
    return [np.frombuffer(hubs, dtype=ranking.dtype) for hubs in hub_lists], index


@kernel
def _walk(
    offsets: Ints,
    neighbours: Ints,
    edge: Ints,
    weight: Floats,
    n_edges: int,
    candidates: Ints,
    min_neighbours: int,
    limit: float,
) -> tuple[Ints, Floats, Floats]:
    """The hubs' places among the candidates; and the fewest neighbours and greatest mean of the first n hubs."""
    taken = np.zeros(len(offsets) - 1, np.int32)
    places = np.empty(len(candidates), np.int32)
    sizes, means = np.empty(len(candidates) + 1, np.float64), np.empty(len(candidates) + 1, np.float64)
    n_hubs, sizes[0], means[0] = 0, np.inf, -np.inf
    for place in range(len(candidates)):
        vertex = candidates[place]
        if taken[vertex]:
            continue
        size, total, stop = 0, 0.0, offsets[vertex]
        while stop < offsets[vertex + 1] and edge[stop] < n_edges:
            if not taken[neighbours[stop]]:
                size += 1
                total += weight[edge[stop]]
            stop += 1
        if size >= min_neighbours and total / size <= limit:
            taken[vertex] = 1
            for entry in range(offsets[vertex], stop):
                taken[neighbours[entry]] = 1
            places[n_hubs] = place
            sizes[n_hubs + 1], means[n_hubs + 1] = min(sizes[n_hubs], size), max(means[n_hubs], total / size)
            n_hubs += 1
    return places[:n_hubs], sizes[: n_hubs + 1], means[: n_hubs + 1]
