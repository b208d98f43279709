"""SemEval-2013's measures for graded clusters (Jurgens and Klapaftis 2013), as its official programs have them.

Each takes a word's key and answers as `memberships`: a row per instance, and a column per sense or cluster.
"""

import numpy as np

from wsd_core.arrays import Flags, Floats, Ints
from wsd_core.weights import TIE, Weights

ABSENT = -1.0
"""Not 0, since a label that is listed with the weight 0 still links instances."""

_CELLS_AT_ONCE = 2_000_000
_BINS = 10


def memberships(weights: Weights) -> Floats:
    """Each row's weights as shares of its largest, and `ABSENT` for the labels that it lacks or weighs below 0.

    A row without a positive weight, such as one of log-probabilities, belongs to its heaviest label alone.
    """
    dense, sizes = np.full((weights.n_rows, weights.n_labels), ABSENT), np.diff(weights.offsets)
    dense[np.repeat(np.arange(weights.n_rows), sizes), weights.labels] = weights.values
    largest = dense.max(axis=1, keepdims=True, initial=0)
    shares = np.divide(dense, largest, out=np.full_like(dense, ABSENT), where=(dense >= 0) & (largest > 0))
    if len(lacking := np.flatnonzero((sizes > 0) & (largest[:, 0] == 0))):
        shares[lacking, weights.top()[lacking]] = 1
    return shares[:, (shares >= 0).any(axis=0)]


def b_cubed(key: Floats, answers: Floats) -> tuple[float, float]:
    """Fuzzy B-cubed precision and recall. The official program takes precision over the pairs linked in the key."""
    # Instances that are labelled alike score alike, so hard clusters cost little however large the word is.
    kinds, counts = np.unique(np.hstack([key, answers]), axis=0, return_counts=True)
    sides, scores = np.hsplit(kinds, [key.shape[1]]), np.zeros(2)
    for rows in np.array_split(np.arange(len(kinds)), 1 + len(kinds) ** 2 // _CELLS_AT_ONCE):
        others = counts - (rows[:, None] == np.arange(len(kinds)))
        pairs = [_agreement(side[rows], side) for side in sides]
        least = np.minimum(*(agreement for _, agreement in pairs))
        for side, (is_linked, agreement) in enumerate(pairs):
            linked = others * is_linked
            shares = np.divide(least, agreement, out=np.zeros_like(least), where=agreement > TIE)
            scores[side] += counts[rows] @ ((linked * shares).sum(axis=1) / linked.sum(axis=1).clip(min=1))
    precision, recall = (scores / len(key)).tolist()
    return precision, recall


def _agreement(some: Floats, every: Floats) -> tuple[Flags, Floats]:
    """Which pairs of instances share a label, and the sum over those labels of 1 less the difference in weight."""
    is_linked, agreement = np.zeros((len(some), len(every)), dtype=bool), np.zeros((len(some), len(every)))
    for ours, theirs in zip(some.T, every.T, strict=True):
        rows, columns = np.ix_(ours >= 0, theirs >= 0)
        is_linked[rows, columns] = True
        agreement[rows, columns] += 1 - np.abs(ours[rows] - theirs[columns])
    return is_linked, agreement


def nmi(key: Floats, answers: Floats) -> float:
    """Fuzzy normalised mutual information. A word without answers scores 0."""
    if not (answers > 0).any():
        return 0.0
    senses, clusters = (np.ceil(side * _BINS).astype(np.int64).clip(1, _BINS) - 1 for side in (key, answers))
    of_sense, of_cluster = _entropies(senses), _entropies(clusters)
    if not (most := max(of_sense.sum(), of_cluster.sum())):
        return 1.0
    joint = np.array([_entropies(sense[:, None] * _BINS + clusters) for sense in senses.T])
    in_sense, in_cluster = (key > 0) * 1.0, (answers > 0) * 1.0
    both, only_sense, only_cluster, neither = (
        _surprise(ours.T @ theirs / len(key))
        for ours, theirs in [
            (in_sense, in_cluster),
            (in_sense, 1 - in_cluster),
            (1 - in_sense, in_cluster),
            (1 - in_sense, 1 - in_cluster),
        ]
    )
    # A label that is nearly another's complement predicts it well, but is no match for it.
    resembles = both + neither >= only_sense + only_cluster
    shared = np.where(resembles, of_sense[:, None] + of_cluster - joint, 0).clip(min=0)
    return float((shared.max(axis=1).sum() + shared.max(axis=0).sum()) / 2 / most)


def _entropies(bins: Ints) -> Floats:
    """Of each column."""
    size, width = _BINS**2, bins.shape[1]
    counts = np.bincount((bins + size * np.arange(width)).ravel(), minlength=size * width)
    return _surprise(counts.reshape(width, size) / len(bins)).sum(axis=1)


def _surprise(shares: Floats) -> Floats:
    return -shares * np.log(np.where(shares > 0, shares, 1))
