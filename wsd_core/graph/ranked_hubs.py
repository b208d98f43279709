"""Hubs by other rankings than frequency, down to a threshold or up to a number."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Array, Flags, Floats, Ints
from wsd_core.graph.cooccurrence import Graph, strengths
from wsd_core.graph.hubs import TOLERANCE, hubs_among
from wsd_core.text.tokens import ContentWords
from wsd_core.weights import DECIMALS

RANKINGS = ("frequency", "nearness", "pagerank")
DAMPING = 0.85
PAGERANK_STEPS = 100
"""Longer walks hold less than a millionth of the probability."""


class Ranking(NamedTuple):
    vertices: Ints
    """Best first. Ties go to the more frequent."""
    shares: Floats
    """Each one's share of all vertices' merit."""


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
    for walk, chosen in ((hubs_among, exclusive), (_all_that_pass, ~exclusive)):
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
    """Like `hubs_among`, but each candidate is judged by all its neighbours."""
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
