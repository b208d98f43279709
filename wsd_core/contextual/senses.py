"""Senses induced on the neighbour graph, and any occurrence's weights over them."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.contextual.merging import FEWEST_SENSES, merge_communities
from wsd_core.contextual.neighbours import NeighbourGraph
from wsd_core.contextual.vectors import Embedded, directions
from wsd_core.errors import WsdError
from wsd_core.graph.communities import louvain
from wsd_core.weights import Weights

_ROWS_AT_ONCE = 2048
_SAME_COSINE = 0.999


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
    community = _communities(graph, senses or FEWEST_SENSES, resolution, seed)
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
    if embedded.encoder != model.encoder:
        raise WsdError(
            f"These senses were induced with {model.encoder}, but the new text was embedded with "
            f"{embedded.encoder}. Use the same encoder and language, or induce them again."
        )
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
