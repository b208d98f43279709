"""Edges sorted by weight, and two views of them of which a lighter graph needs only a prefix."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.kernel import kernel


class Adjacency(NamedTuple):
    """Vertex v has `neighbours[offsets[v]:offsets[v + 1]]`, lightest edge first."""

    offsets: Ints
    neighbours: Ints
    edge: Ints
    """The number of the edge to each of those."""


class Edges(NamedTuple):
    """In order of (weight, first, second), with first < second."""

    first: Ints
    second: Ints
    weight: Floats

    def take(self, numbers: Ints | slice) -> Edges:
        return Edges(self.first[numbers], self.second[numbers], self.weight[numbers])

    def adjacency(self, n_vertices: int) -> Adjacency:
        return Adjacency(*_adjacency(self.first, self.second, n_vertices))


class Forest(NamedTuple):
    """The minimum spanning forest, in the order in which Kruskal's algorithm builds it."""

    edge: Ints
    """Each forest edge's number in the graph."""
    weight: Floats
    joins: Ints
    """The two components that each joins. Vertex v is component v; edge i makes component n_vertices + i."""
    adjacency: Adjacency


def spanning_forest(edges: Edges, n_vertices: int) -> Forest:
    kept, joins = _kruskal(edges.first, edges.second, n_vertices)
    forest = edges.take(kept)
    return Forest(kept, forest.weight, joins, forest.adjacency(n_vertices))


@kernel
def _adjacency(first: Ints, second: Ints, n_vertices: int) -> tuple[Ints, Ints, Ints]:
    offsets = np.zeros(n_vertices + 1, np.int32)
    for number in range(len(first)):
        offsets[first[number]] += 1
        offsets[second[number]] += 1
    for vertex in range(n_vertices):
        offsets[vertex + 1] += offsets[vertex]
    neighbours, edge = np.empty(2 * len(first), np.int32), np.empty(2 * len(first), np.int32)
    # Filling each list from its end leaves its offset at its start.
    for number in range(len(first) - 1, -1, -1):
        for u, v in ((first[number], second[number]), (second[number], first[number])):
            offsets[u] -= 1
            neighbours[offsets[u]], edge[offsets[u]] = v, number
    return offsets, neighbours, edge


@kernel
def _kruskal(first: Ints, second: Ints, n_vertices: int) -> tuple[Ints, Ints]:
    parent = np.empty(2 * n_vertices, np.int32)
    for component in range(len(parent)):
        parent[component] = component

    def root(component: int) -> int:
        while parent[component] != component:
            parent[component] = parent[parent[component]]
            component = parent[component]
        return component

    kept, joins = np.empty(n_vertices, np.int32), np.empty((n_vertices, 2), np.int32)
    n_kept = 0
    for number in range(len(first)):
        one, other = root(first[number]), root(second[number])
        if one != other:
            kept[n_kept], joins[n_kept, 0], joins[n_kept, 1] = number, one, other
            parent[one] = parent[other] = n_vertices + n_kept
            n_kept += 1
    return kept[:n_kept], joins[:n_kept]
