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


class Prototypes(NamedTuple):
    """A sense is one or more communities, so it need not be a round cloud of vectors."""

    encoder: str
    centre: Floats
    prototypes: Floats
    """Per community: its mean direction from the centre."""
    sense: Ints
    """Per community."""


def induce_senses(
    graph: NeighbourGraph, *, resolution: float, seed: int, senses: int, separation: float, min_share: float
) -> Prototypes:
    """Cut the graph into communities with Louvain, and merge those that mean the same."""
    if not len(graph.nodes):
        return Prototypes(graph.encoder, graph.centre, graph.nodes, np.zeros(0, np.int32))
    community = _communities(graph, senses or FEWEST_SENSES, resolution, seed)
    sizes = np.bincount(community)
    sums = np.add.reduceat(graph.nodes[community.argsort(kind="stable")], sizes.cumsum() - sizes)
    sense = merge_communities(sums, sizes, senses, separation, min_share)
    return Prototypes(graph.encoder, graph.centre, directions(sums), sense)


def _communities(graph: NeighbourGraph, fewest: int, resolution: float, seed: int) -> Ints:
    n_nodes, k = graph.nearest.shape
    edges = np.arange(n_nodes).repeat(k), graph.nearest.ravel(), graph.cosines.clip(0).astype(float).ravel()
    while True:
        community = louvain(n_nodes, *edges, resolution=resolution, seed=seed)
        if community.max() + 1 >= min(fewest, n_nodes):
            return community
        resolution *= 1.5


def weigh_senses(model: Prototypes, embedded: Embedded, *, sharpness: float) -> Weights:
    """A softmax over each sense's nearest prototype. An occurrence without a vector abstains."""
    if embedded.encoder != model.encoder:
        raise WsdError(
            f"These senses were induced with {model.encoder}, but the new text was embedded with "
            f"{embedded.encoder}. Use the same encoder and language, or induce them again."
        )
    n_senses = int(model.sense.max(initial=-1)) + 1
    weights = np.zeros((len(embedded.vectors), n_senses))
    cosines = directions(embedded.vectors, model.centre) @ model.prototypes.T
    for sense in range(n_senses):
        weights[:, sense] = cosines[:, model.sense == sense].max(axis=1)
    weights = np.exp(sharpness * weights)
    return Weights.from_dense(weights / weights.sum(axis=1, keepdims=True) * embedded.found[:, None])
