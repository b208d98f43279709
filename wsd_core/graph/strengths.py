"""The word graph as a matrix, for methods that want similarities where HyperLex has distances."""

from typing import TYPE_CHECKING

from wsd_core.graph.cooccurrence import Graph

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def strengths(graph: Graph) -> "csr_array":
    """Symmetric. An edge's strength, 1 - weight, is the share of its rarer word's contexts that hold both."""
    from scipy.sparse import csr_array

    first, second, weight = graph.edges
    upper = csr_array((1 - weight, (first, second)), shape=(graph.n_vertices, graph.n_vertices))
    return upper + upper.T
