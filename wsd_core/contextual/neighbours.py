"""The graph that joins each occurrence to those most like it."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.contextual.vectors import Embedded, directions

MOST_NODES = 3000
"""More occurrences are sampled, since the graph's cost grows with the square of its size."""


class NeighbourGraph(NamedTuple):
    encoder: str
    centre: Floats
    nodes: Floats
    """The vectors of distinct occurrences."""
    nearest: Ints
    """A row per node: its neighbours."""
    cosines: Floats


def join_neighbours(embedded: Embedded, *, neighbours: int, seed: int) -> NeighbourGraph:
    """Compare directions from the word's mean vector, which leaves out what all its occurrences share.

    Repeats count once, so that boilerplate does not become a sense.
    """
    distinct = {embedded.vectors[row].tobytes(): row for row in np.flatnonzero(embedded.found)}
    # Sorted by content, so that the order of the input changes nothing.
    rows = np.array([distinct[content] for content in sorted(distinct)], dtype=np.intp)
    sample = np.sort(np.random.default_rng(seed).permutation(len(rows))[:MOST_NODES])
    nodes = embedded.vectors[rows[sample]]
    centre = nodes.sum(axis=0, dtype=np.float32) / max(len(nodes), 1)
    centred = directions(nodes, centre)
    cosines = centred @ centred.T
    np.fill_diagonal(cosines, -np.inf)
    k = max(min(neighbours, len(nodes) - 1), 0)
    nearest = cosines.argpartition(-k, axis=1)[:, len(nodes) - k :].copy()
    return NeighbourGraph(embedded.encoder, centre, nodes, nearest, np.take_along_axis(cosines, nearest, 1))
