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
    n_candidates = (frequency / -frequency.sum()).searchsorted(-min_share, side="right")
    by_frequency = np.arange(graph.n_vertices, dtype=np.int32)
    return _exclusive_hubs(graph, by_frequency, n_candidates, min_neighbours, max_mean_weight)


def _exclusive_hubs(
    graph: Graph, ranking: Ints, n_candidates: Ints, min_neighbours: Ints, max_mean_weight: Floats
) -> tuple[list[Ints], Ints]:
    """The distinct hub lists of many settings, each of which walks the first `n_candidates` of `ranking`.

    One walk serves many settings. Fewer candidates give a prefix of its hubs, and stricter thresholds
    give the same hubs for as long as all of them pass.
    """
    links = *graph.counts.adjacency, graph.counts.edges.weight, graph.n_edges
    rules = n_candidates, min_neighbours, max_mean_weight + TOLERANCE
    hub_lists: list[Ints] = []
    index = np.empty(len(n_candidates), dtype=np.int64)
    waiting: Ints = np.lexsort((-max_mean_weight, min_neighbours))
    while len(waiting):
        hubs, lengths, waiting = _walk(*links, ranking, *rules, waiting, index, len(hub_lists))
        hub_lists += [hubs[:length] for length in lengths.tolist()]
    return _distinct(hub_lists, index)


def _distinct(hub_lists: list[Ints], index: Ints) -> tuple[list[Ints], Ints]:
    if len(hub_lists) == 1:
        return hub_lists, index
    found: dict[bytes, int] = {}
    numbers = np.array([found.setdefault(hubs.tobytes(), len(found)) for hubs in hub_lists])
    return [np.frombuffer(hubs, dtype=hub_lists[0].dtype) for hubs in found], numbers[index]


@kernel
def _walk(
    offsets: Ints,
    neighbours: Ints,
    edge: Ints,
    weight: Floats,
    n_edges: int,
    ranking: Ints,
    n_candidates: Ints,
    min_neighbours: Ints,
    limit: Floats,
    waiting: Ints,
    index: Ints,
    n_known: int,
) -> tuple[Ints, Ints, Ints]:
    """Walk for the first waiting setting, the laxest: its hubs, the lengths of the prefixes that serve, who is left.

    The prefixes are numbered from `n_known`, and `index` gets that number for each setting that is served.
    """
    laxest, n_places = waiting[0], 0
    for setting in waiting:
        n_places = max(n_places, n_candidates[setting])
    taken, hubs = np.zeros(len(offsets) - 1, np.int32), np.empty(n_places, np.int32)
    # The hubs among the first n candidates; the fewest neighbours and the greatest mean of the first n hubs.
    n_among = np.zeros(n_places + 1, np.int32)
    sizes, means = np.empty(n_places + 1, np.float64), np.empty(n_places + 1, np.float64)
    n_hubs, sizes[0], means[0] = 0, np.inf, -np.inf
    for place in range(n_places):
        vertex = ranking[place]
        size, total, stop = 0, 0.0, offsets[vertex]
        while not taken[vertex] and stop < offsets[vertex + 1] and edge[stop] < n_edges:
            is_free = 1 - taken[neighbours[stop]]
            size += is_free
            total += is_free * weight[edge[stop]]
            stop += 1
        if size >= min_neighbours[laxest] and total / size <= limit[laxest]:
            taken[vertex], hubs[n_hubs] = 1, vertex
            for entry in range(offsets[vertex], stop):
                taken[neighbours[entry]] = 1
            sizes[n_hubs + 1], means[n_hubs + 1] = min(sizes[n_hubs], size), max(means[n_hubs], total / size)
            n_hubs += 1
        n_among[place + 1] = n_hubs

    lengths, ordinal = np.empty(n_hubs + 1, np.int32), np.zeros(n_hubs + 1, np.int32)
    n_lengths, n_left = 0, 0
    for setting in waiting:
        length = n_among[n_candidates[setting]]
        if min_neighbours[setting] <= sizes[length] and means[length] <= limit[setting] <= limit[laxest]:
            if not ordinal[length]:
                lengths[n_lengths], ordinal[length] = length, n_lengths + 1
                n_lengths += 1
            index[setting] = n_known + ordinal[length] - 1
        else:
            waiting[n_left] = setting
            n_left += 1
    return hubs, lengths[:n_lengths], waiting[:n_left]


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
    return _distinct([hub_lists[whole][: most or None] for whole, most in cuts], cut_of_setting)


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
