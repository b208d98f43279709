"""Hubs: the words that stand for a target's senses. HyperLex takes them by frequency; other rankings also serve."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Array, Flags, Floats, Ints
from wsd_core.errors import needs_extra
from wsd_core.graph.cooccurrence import Graph, strengths
from wsd_core.kernel import kernel
from wsd_core.text.tokens import ContentWords
from wsd_core.weights import DECIMALS

TOLERANCE = 1e-9
"""So that rounding cannot push a mean weight that sits on its threshold over it."""
RANKINGS = ("frequency", "nearness", "pagerank")
DAMPING = 0.85
PAGERANK_STEPS = 100
"""Longer walks hold less than a millionth of the probability."""


class Ranking(NamedTuple):
    vertices: Ints
    """Best first. Ties go to the more frequent."""
    shares: Floats
    """Each one's share of all vertices' merit."""


def pick_hubs(
    graph: Graph, *, min_neighbours: Ints, max_mean_weight: Floats, min_share: Floats
) -> tuple[list[Ints], Ints]:
    """Take frequent, tightly linked words as hubs; a hub's neighbours cannot become hubs."""
    frequency = graph.counts.frequency
    n_candidates = (-frequency / frequency.sum()).searchsorted(-min_share, side="right")
    by_frequency = np.arange(graph.n_vertices, dtype=np.int32)
    return _exclusive_hubs(graph, by_frequency, n_candidates, min_neighbours, max_mean_weight)


def _exclusive_hubs(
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


def rank_vertices(graph: Graph, words: ContentWords, *, by: str) -> Ranking:
    """Rank by frequency, by PageRank (Agirre et al. 2006), or by nearness: the sum of 1 / distance."""
    counts = graph.counts
    merit: Array
    if by == "frequency":
        merit = counts.frequency.astype(float)
    elif by == "nearness":
        merit = np.bincount(words.lemma, 1 / words.distance, len(words.lemmas))[counts.vertices]
    else:
        merit = _relative_pagerank(graph)
    merit = merit.round(DECIMALS)
    order = np.argsort(-merit, kind="stable").astype(np.int32)
    return Ranking(order, merit[order] / merit.sum())


def _relative_pagerank(graph: Graph) -> Floats:
    """Scaled to a mean of 1."""
    if not graph.n_edges:
        return np.ones(graph.n_vertices)
    from scipy.sparse import csr_matrix

    with needs_extra("graphs", "PageRank"):
        from sknetwork.ranking import PageRank

    # The default solver gives vertices without edges more than their due.
    method = PageRank(DAMPING, solver="RH", n_iter=PAGERANK_STEPS)
    return method.fit_predict(csr_matrix(strengths(graph))) * graph.n_vertices


def pick_ranked_hubs(
    graph: Graph,
    ranking: Ranking,
    *,
    min_neighbours: Ints,
    max_mean_weight: Floats,
    min_share: Floats,
    max_hubs: Ints,
    exclusive: Flags,
) -> tuple[list[Ints], Ints]:
    """Walk the ranking as HyperLex does. Unless hubs are `exclusive`, their neighbours stay eligible."""
    n_candidates = (-ranking.shares).searchsorted(-min_share, side="right")
    hub_lists: list[Ints] = []
    index = np.empty(len(exclusive), dtype=np.int64)
    for walk, chosen in ((_exclusive_hubs, exclusive), (_all_that_pass, ~exclusive)):
        if chosen.any():
            found, numbers = walk(
                graph, ranking.vertices, n_candidates[chosen], min_neighbours[chosen], max_mean_weight[chosen]
            )
            index[chosen] = len(hub_lists) + numbers
            hub_lists += found

    cuts, cut_of_setting = np.unique(np.column_stack((index, max_hubs)), axis=0, return_inverse=True)
    distinct: dict[bytes, int] = {}
    numbers = np.array(
        [distinct.setdefault(hub_lists[whole][: most or None].tobytes(), len(distinct)) for whole, most in cuts]
    )
    return [np.frombuffer(hubs, dtype=ranking.vertices.dtype) for hubs in distinct], numbers[cut_of_setting]


def _all_that_pass(
    graph: Graph, ranking: Ints, n_candidates: Ints, min_neighbours: Ints, max_mean_weight: Floats
) -> tuple[list[Ints], Ints]:
    """Like `_exclusive_hubs`, but each candidate is judged by all its neighbours."""
    first, second, weight = graph.edges
    ends = np.concatenate((first, second))
    degree = np.bincount(ends, minlength=graph.n_vertices)[ranking]
    mean = np.bincount(ends, np.tile(weight, 2), graph.n_vertices)[ranking] / np.maximum(degree, 1)
    rules, index = np.unique(
        np.column_stack((n_candidates, min_neighbours, max_mean_weight)), axis=0, return_inverse=True
    )
    places = np.arange(len(ranking))
    return [
        ranking[(places < stop) & (degree >= least) & (mean <= limit + TOLERANCE)] for stop, least, limit in rules
    ], index
