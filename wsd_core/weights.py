"""What systems say about contexts: weights over labels, which are senses or clusters."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wsd_core.arrays import Floats, Ints
from wsd_core.errors import WsdError
from wsd_core.kernel import kernel

DECIMALS = 9
"""Scores are compared at this precision, so that the order of a sum cannot break a tie."""
TIE = 1e-12
"""The same for weights, which may have any scale: they tie if they differ by no more than this part of the greater."""


class Weights(NamedTuple):
    """A sparse row per context: `labels[offsets[i]:offsets[i + 1]]`, with `values`. An empty row abstains.

    Args:
        offsets: Where each row starts, and then where the last one ends.
        labels: The senses or clusters that the rows name, numbered from 0.
        values: The weight of each of those. The highest in a row is its answer.
        n_labels: How many senses or clusters there are.

    Example:
        >>> Weights.from_labels([1, -1, 0], 2).to_dense().tolist()
        [[0.0, 1.0], [0.0, 0.0], [1.0, 0.0]]
        >>> Weights.from_dense([[0.2, 0.8], [-1.0, -5.0]]).top().tolist()
        [1, 0]
    """

    offsets: Ints
    labels: Ints
    values: Floats
    n_labels: int

    @property
    def n_rows(self) -> int:
        return len(self.offsets) - 1

    @classmethod
    def from_labels(cls, labels: ArrayLike, n_labels: int) -> Weights:
        """One label per row, with weight 1. A negative label abstains."""
        labels = np.ravel(labels)
        if labels.dtype.kind not in "biu" and (labels.dtype.kind != "f" or (labels != labels.round()).any()):
            raise WsdError(f"Labels must be whole numbers, but these are {np.array2string(labels, threshold=6)}.")
        given = labels >= 0
        offsets = np.zeros(len(labels) + 1, dtype=np.int32)
        given.cumsum(out=offsets[1:])
        return cls(offsets, labels[given].astype(np.int32), np.ones(offsets[-1]), n_labels)

    @classmethod
    def from_dense(cls, matrix: ArrayLike) -> Weights:
        """Zeros are left out, except beside negative scores, which they beat."""
        matrix = np.asarray(matrix)
        rows, labels = ((matrix != 0) | (matrix < 0).any(axis=1, keepdims=True)).nonzero()
        offsets = rows.searchsorted(np.arange(len(matrix) + 1)).astype(np.int32)
        return cls(offsets, labels.astype(np.int32), matrix[rows, labels].astype(float), matrix.shape[1])

    def to_dense(self) -> Floats:
        matrix = np.zeros((self.n_rows, self.n_labels))
        matrix[np.repeat(np.arange(self.n_rows), np.diff(self.offsets)), self.labels] = self.values
        return matrix

    def rows(self, start: int, stop: int) -> Weights:
        first, last = self.offsets[start], self.offsets[stop]
        offsets = self.offsets[start : stop + 1] - first
        return Weights(offsets, self.labels[first:last], self.values[first:last], self.n_labels)

    def or_one_cluster(self) -> Weights:
        """These clusters; but a word in which a system finds none at all shows one sense."""
        return self if len(self.labels) else Weights.from_labels(np.zeros(self.n_rows, np.int32), 1)

    def hardened(self) -> Weights:
        """Only each row's heaviest label (ties: the lowest), with weight 1."""
        return Weights(*_heaviest(self.offsets, self.labels, self.values), self.n_labels)

    def top(self) -> Ints:
        """Each row's heaviest label, or -1 where it is empty."""
        offsets, labels, *_ = self.hardened()
        top = np.full(self.n_rows, -1, dtype=np.int32)
        top[offsets[1:] > offsets[:-1]] = labels
        return top


@kernel
def _heaviest(offsets: Ints, labels: Ints, values: Floats) -> tuple[Ints, Ints, Floats]:
    n_rows = len(offsets) - 1
    rows, top, ones = np.zeros(n_rows + 1, np.int32), np.empty(n_rows, np.int32), np.empty(n_rows, np.float64)
    size = 0
    for row in range(n_rows):
        best_label, best = -1, -np.inf
        for entry in range(offsets[row], offsets[row + 1]):
            best = max(best, values[entry])
        for entry in range(offsets[row], offsets[row + 1]):
            is_lower = (best_label < 0) | (labels[entry] < best_label)
            best_label = labels[entry] if (values[entry] >= best - TIE * abs(best)) & is_lower else best_label
        top[size], ones[size] = best_label, 1
        size += best_label >= 0
        rows[row + 1] = size
    return rows, top[:size], ones[:size]
