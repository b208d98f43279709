"""The co-occurrence graph of one target word (Véronis 2004). A vertex is its rank by frequency.

Edges are sorted by weight, so a lighter graph is a prefix of them, of each adjacency list and of the spanning forest.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.errors import WsdError
from wsd_core.kernel import kernel
from wsd_core.text.tokens import ContentWords

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_EDGES = 50_000_000
"""Some 3 GiB. Edges grow with the square of a context's length, so small files can hold more than fit."""


class Incidence(NamedTuple):
    """Which contexts hold which words. Context i holds `ranks[offsets[i]:offsets[i + 1]]`, in rising order."""

    lemmas: tuple[str, ...]
    by_rank: Ints
    """The lemmas that occur, by falling frequency and then in code-point order."""
    frequency: Ints
    offsets: Ints
    ranks: Ints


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


class Cooccurrences(NamedTuple):
    """All that the graphs for every greatest edge weight have in common."""

    lemmas: tuple[str, ...]
    vertices: Ints
    """Each vertex's place in `lemmas`."""
    frequency: Ints
    edges: Edges
    adjacency: Adjacency
    forest: Forest


class Graph(NamedTuple):
    """The `n_edges` lightest edges of `counts`."""

    counts: Cooccurrences
    n_edges: int

    @property
    def n_vertices(self) -> int:
        return len(self.counts.vertices)

    @property
    def edges(self) -> Edges:
        return self.counts.edges.take(slice(self.n_edges))


def rank_words(words: ContentWords, *, min_content_words: int) -> Incidence:
    """Rank words by how many contexts hold them, using the contexts that have enough distinct words."""
    n_contexts, n_lemmas = len(words.offsets) - 1, max(len(words.lemmas), 1)
    cells = np.sort(np.repeat(np.arange(n_contexts) * n_lemmas, np.diff(words.offsets)) + words.lemma)
    context, lemma = np.divmod(cells[np.diff(cells, prepend=-1) > 0], n_lemmas)
    long_enough = np.bincount(context, minlength=n_contexts)[context] >= min_content_words
    context, lemma = context[long_enough], lemma[long_enough]

    frequency = np.bincount(lemma, minlength=n_lemmas)
    by_rank = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency)]
    rank = np.zeros(n_lemmas, dtype=np.int64)
    rank[by_rank] = np.arange(len(by_rank))
    ranks = np.sort(context * n_lemmas + rank[lemma]) % n_lemmas
    offsets = context.searchsorted(np.arange(n_contexts + 1))
    return Incidence(words.lemmas, by_rank.astype(np.int32), frequency[by_rank], offsets, ranks.astype(np.int32))


def count_cooccurrences(incidence: Incidence, *, min_shared: int, min_frequency: int) -> Cooccurrences:
    """Link frequent words that share enough contexts. The more of the rarer one's they share, the lighter."""
    frequency = incidence.frequency[incidence.frequency >= min_frequency]
    edges = _sorted_edges(incidence, frequency[frequency >= min_shared], min_shared)
    n = len(frequency)
    kept, joins = _kruskal(edges.first, edges.second, n)
    forest = Forest(kept, edges.weight[kept], joins, edges.take(kept).adjacency(n))
    return Cooccurrences(incidence.lemmas, incidence.by_rank[:n], frequency, edges, edges.adjacency(n), forest)


def _sorted_edges(incidence: Incidence, frequency: Ints, min_shared: int) -> Edges:
    """Few weights are possible, so an edge packs into one integer: its weight's number, then its two vertices.

    Those sort several times faster than weights with their indices.
    """
    # A table of weights, with a row for each distinct frequency and a cell for each number of shared contexts.
    distinct = np.bincount(frequency).nonzero()[0]
    rarer, row_ends = distinct.repeat(distinct), distinct.cumsum()
    unshared = row_ends.repeat(distinct) - np.arange(1, len(rarer) + 1)
    # Not 1 - shared / rarer, whose rounding would lose the edges that sit exactly on a threshold.
    weights, numbers = np.unique(unshared / rarer, return_inverse=True)
    row_starts = row_ends[distinct.searchsorted(frequency)] - frequency

    sizes, bits = np.diff(incidence.offsets), len(frequency).bit_length()
    room = min(int(sizes @ sizes) // min_shared // 2, len(frequency) ** 2 // 2, MOST_EDGES) + 1
    packed = _pack_edges(incidence.offsets, incidence.ranks, frequency, min_shared, numbers, row_starts, bits, room)
    if len(packed) > MOST_EDGES:
        raise WsdError(
            f"Its graph has over {MOST_EDGES:,} edges, too many to hold. "
            "Use fewer or shorter contexts, or raise p1 or p2 if the system has them."
        )
    packed.sort()
    first, second = (part.astype(np.int32) & (2**bits - 1) for part in (packed >> bits, packed))
    return Edges(first, second, weights[packed >> 2 * bits])


def drop_heavy_edges(counts: Cooccurrences, *, max_weight: Floats) -> tuple[list[Graph], Ints]:
    """Keep the edges up to each greatest weight: a prefix, since they are sorted."""
    sizes, index = np.unique(counts.edges.weight.searchsorted(max_weight, side="right"), return_inverse=True)
    return [Graph(counts, size) for size in sizes.tolist()], index


def strengths(graph: Graph) -> csr_array:
    """Symmetric. An edge's strength, 1 - weight, is the share of its rarer word's contexts that hold both."""
    from scipy.sparse import csr_array

    first, second, weight = graph.edges
    upper = csr_array((1 - weight, (first, second)), shape=(graph.n_vertices, graph.n_vertices))
    return upper + upper.T


@kernel
def _pack_edges(
    offsets: Ints, ranks: Ints, frequency: Ints, min_shared: int, numbers: Ints, row_starts: Ints, bits: int, room: int
) -> Ints:
    """A triangle of X.T @ X, without ever holding the cells below `min_shared`. It stops at `room` edges."""
    n_vertices = len(frequency)
    free = np.zeros(n_vertices + 1, np.int64)
    for vertex in range(n_vertices):
        free[vertex + 1] = free[vertex] + frequency[vertex]
    # For each occurrence of each vertex, the range of `ranks` that holds its context's more frequent vertices.
    starts, stops = np.empty(free[-1], np.uint64), np.empty(free[-1], np.uint64)
    for context in range(len(offsets) - 1):
        for entry in range(offsets[context], offsets[context + 1]):
            if ranks[entry] < n_vertices:
                starts[free[ranks[entry]]], stops[free[ranks[entry]]] = offsets[context], entry
                free[ranks[entry]] += 1

    packed, n_edges = np.empty(room, np.int64), 0
    shared, linked = np.zeros(n_vertices, np.int32), np.empty(n_vertices, np.uint32)
    for second in range(n_vertices):
        n_linked = 0
        for occurrence in range(free[second] - frequency[second], free[second]):
            for entry in range(starts[occurrence], stops[occurrence]):
                first = np.uint32(ranks[entry])  # Unsigned, so that numba does not look for a negative index.
                shared[first] += 1
                linked[n_linked] = first
                n_linked += shared[first] == min_shared
        for first in linked[: min(n_linked, room - n_edges)]:
            packed[n_edges] = (numbers[row_starts[second] + shared[first] - 1] << bits | first) << bits | second
            n_edges += 1
        if n_edges == room:
            break
        shared[:second] = 0
    return packed[:n_edges]


@kernel
def _adjacency(first: Ints, second: Ints, n_vertices: int) -> tuple[Ints, Ints, Ints]:
    offsets = np.zeros(n_vertices + 1, np.int32)
    for number in range(len(first)):
        offsets[np.uint32(first[number])] += 1
        offsets[np.uint32(second[number])] += 1
    for vertex in range(n_vertices):
        offsets[vertex + 1] += offsets[vertex]
    neighbours, edge = np.empty(2 * len(first), np.int32), np.empty(2 * len(first), np.int32)
    # Filling each list from its end leaves its offset at its start.
    for number in range(len(first) - 1, -1, -1):
        for u, v in ((np.uint32(first[number]), second[number]), (np.uint32(second[number]), first[number])):
            offsets[u] = entry = np.uint32(offsets[u] - 1)
            neighbours[entry], edge[entry] = v, number
    return offsets, neighbours, edge


@kernel
def _kruskal(first: Ints, second: Ints, n_vertices: int) -> tuple[Ints, Ints]:
    parent = np.empty(2 * n_vertices, np.uint32)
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
        one, other = root(parent[first[number]]), root(parent[second[number]])
        if one != other:
            kept[n_kept], joins[n_kept, 0], joins[n_kept, 1] = number, one, other
            parent[one] = parent[other] = n_vertices + n_kept
            n_kept += 1
    return kept[:n_kept], joins[:n_kept]
