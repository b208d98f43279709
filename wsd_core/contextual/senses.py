"""Senses induced on the graph of each occurrence's nearest neighbours, and any occurrence's weights over them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.contextual.embedding import Embedded, check_same_model, directions, distinct_rows
from wsd_core.graph.communities import louvain
from wsd_core.weights import Weights

MOST_NODES = 3000
"""More occurrences are sampled, since the graph's cost grows with the square of its size."""
_ROWS_AT_ONCE = 2048
_SAME_COSINE = 0.999
MOST_SENSES = 8
"""When no number is asked for."""


class NeighbourGraph(NamedTuple):
    encoder: str
    centre: Floats
    nodes: Floats
    """The vectors of distinct occurrences."""
    nearest: Ints
    """A row per node: its neighbours."""
    cosines: Floats


def join_neighbours(embedded: Embedded, *, neighbours: int, seed: int) -> NeighbourGraph:
    """Compare directions from the word's mean vector, which leaves out what all its occurrences share."""
    found = embedded.vectors[embedded.found]
    nodes = found[distinct_rows(found, MOST_NODES, seed)]
    centre = nodes.sum(axis=0, dtype=np.float32) / max(len(nodes), 1)
    centred = directions(nodes, centre)
    cosines = centred @ centred.T
    np.fill_diagonal(cosines, -np.inf)
    k = max(min(neighbours, len(nodes) - 1), 0)
    nearest = cosines.argpartition(-k, axis=1)[:, len(nodes) - k :].copy()
    return NeighbourGraph(embedded.encoder, centre, nodes, nearest, np.take_along_axis(cosines, nearest, 1))


class SenseGraph(NamedTuple):
    """The graph's nodes, each with its sense."""

    encoder: str
    centre: Floats
    nodes: Floats
    sense: Ints


def induce_senses(
    graph: NeighbourGraph,
    *,
    resolution: float,
    seed: int,
    senses: int,
    separation: float,
    min_share: float,
    min_size: int,
) -> SenseGraph:
    """Cut the graph into communities with Louvain, and merge those that mean the same."""
    if not len(graph.nodes):
        return SenseGraph(graph.encoder, graph.centre, graph.nodes, np.zeros(0, np.int32))
    community = _communities(graph, senses, resolution, seed)
    sizes = np.bincount(community)
    # Not centred: that would magnify the small differences within a word's one dominant sense.
    sums = np.add.reduceat(directions(graph.nodes[community.argsort(kind="stable")]), sizes.cumsum() - sizes)
    sense = merge_communities(sums, sizes, senses, separation, max(min_share, min_size / len(community)))
    return SenseGraph(graph.encoder, graph.centre, graph.nodes, sense[community])


def _communities(graph: NeighbourGraph, fewest: int, resolution: float, seed: int) -> Ints:
    n_nodes, k = graph.nearest.shape
    edges = np.arange(n_nodes).repeat(k), graph.nearest.ravel(), graph.cosines.clip(0).astype(float).ravel()
    while True:
        community = louvain(n_nodes, *edges, resolution=resolution, seed=seed)
        if community.max() + 1 >= min(fewest, n_nodes):
            return community
        resolution *= 1.5


def weigh_senses(model: SenseGraph, embedded: Embedded, *, sharpness: float) -> Weights:
    """Each node votes for its sense with `exp(sharpness * cosine)`. A context without a vector abstains."""
    check_same_model(model.encoder, embedded.encoder)
    weights = np.zeros((len(embedded.vectors), model.sense.max(initial=-1) + 1))
    if weights.size:
        nodes = directions(model.nodes, model.centre)
        for start in range(0, len(weights), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            cosines = directions(embedded.vectors[rows], model.centre) @ nodes.T
            weights[rows] = _votes(cosines, model.sense, sharpness)
    return Weights.from_dense(weights / weights.sum(axis=1, keepdims=True) * embedded.found[:, None])


def _votes(cosines: Floats, sense: Ints, sharpness: float) -> Floats:
    """A context that is itself a node would outvote all the rest. It only keeps its own sense just ahead."""
    is_itself = cosines > _SAME_COSINE
    votes = np.where(is_itself, 0, np.exp(sharpness * cosines, dtype=float)) @ np.eye(sense.max() + 1)[sense]
    rows = np.flatnonzero(is_itself.any(axis=1))
    own = sense[cosines[rows].argmax(axis=1)]
    votes[rows, own] = votes[rows].max(axis=1) * 1.001
    return votes


class _Grouping(NamedTuple):
    group: Ints
    """Per community."""
    sizes: Floats
    gaps: Floats
    """Per pair of groups: the mean cosine within them, less the mean cosine between them."""


def merge_communities(sums: Floats, sizes: Ints, senses: int, separation: float, min_share: float) -> Ints:
    """Each community's sense, largest first, given the sum and the number of its unit vectors.

    The closest groups merge until `senses` are left or, if that is 0, until all are `separation` apart.
    A group with less than `min_share` of the occurrences does not count, and joins its closest sense.
    """
    products, smallest = (sums @ sums.T).astype(float), min_share * sizes.sum()
    if not senses:
        apart = next(step for step in _groupings(products, sizes) if step.gaps.min() >= separation)
        senses = int(np.clip((apart.sizes >= smallest).sum(), 1, MOST_SENSES))
    senses = min(senses, len(sizes))

    def merit(step: _Grouping) -> tuple[float, int]:
        """The last step with enough large groups, or else the one that comes closest to having them."""
        return min(np.sort(step.sizes)[-senses], smallest), -len(step.sizes)

    chosen = max((step for step in _groupings(products, sizes) if len(step.sizes) >= senses), key=merit)
    kept = np.argsort(-chosen.sizes, kind="stable")[:senses]
    sense_of_group = chosen.gaps[:, kept].argmin(axis=1)
    sense_of_group[kept] = np.arange(senses)
    rank = np.argsort(-np.bincount(sense_of_group, chosen.sizes), kind="stable").argsort()
    return rank[sense_of_group[chosen.group]].astype(np.int32)


def _groupings(products: Floats, sizes: Ints) -> Iterator[_Grouping]:
    """From every community alone to all in one, merging the closest pair at each step."""
    products, counts, group = products.copy(), sizes.astype(float), np.arange(len(sizes))
    while True:
        within = np.divide(
            products.diagonal() - counts, counts * (counts - 1), out=np.ones_like(counts), where=counts > 1
        )
        gaps = (within[:, None] + within) / 2 - products / np.outer(counts, counts)
        np.fill_diagonal(gaps, np.inf)
        yield _Grouping(group, counts.copy(), gaps)
        if len(counts) == 1:
            return
        first, second = sorted(divmod(int(gaps.argmin()), len(counts)))
        products[first] += products[second]
        products[:, first] += products[:, second]
        counts[first] += counts[second]
        products, counts = np.delete(np.delete(products, second, 0), second, 1), np.delete(counts, second)
        group = np.where(group == second, first, group - (group > second))
