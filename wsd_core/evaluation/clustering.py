"""How well one word's clusters match its senses, by the measures of SemEval-2007 and SemEval-2010.

Each measure takes the word's contingency table. A corpus's score is the mean over its words, weighted by
their instances.
"""

import hashlib

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.corpus.keys import key_word

RANDOM_CLUSTERS = 4
"""As in SemEval-2010's random baseline."""


def random_cluster(instance: str, n_clusters: int = RANDOM_CLUSTERS, seed: int = 0) -> int:
    """Drawn from the instance's id alone, so that a corpus and its key file give the same baseline, in any order."""
    return int.from_bytes(hashlib.blake2b(f"{seed} {key_word(instance)}".encode(), digest_size=8).digest()) % n_clusters


def contingency(senses: Ints, clusters: Ints) -> Ints:
    """How many instances each sense (row) shares with each cluster (column), of those that occur.

    Both are numbered from 0, and there is at least one instance. Cluster -1 holds the unanswered ones.
    """
    rows, columns = _renumbered(senses), _renumbered(clusters + 1)
    height, width = rows.max() + 1, columns.max() + 1
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)


def fscore(table: Ints) -> float:
    """The F-score of each sense's best cluster, weighted by the sense's size."""
    senses, clusters = table.sum(axis=1), table.sum(axis=0)
    return float(senses @ (2 * table / (senses[:, None] + clusters)).max(axis=1) / senses.sum())


def purity(table: Ints) -> float:
    """The share of instances that have their cluster's most frequent sense."""
    return float(table.max(axis=0).sum() / table.sum())


def entropy(table: Ints) -> float:
    """H(sense | cluster), as a share of its greatest possible value. Lower is better."""
    if len(table) == 1:
        return 0.0
    return max(0.0, _entropy(table) - _entropy(table.sum(axis=0))) / float(np.log(len(table)))


def v_measure(table: Ints) -> float:
    """Mutual information over the mean of the two entropies (Rosenberg and Hirschberg 2007)."""
    if table.size == 1:
        return 1.0
    apart = _entropy(table.sum(axis=1)) + _entropy(table.sum(axis=0))
    return max(0.0, 2 * (apart - _entropy(table)) / apart)


def paired_f(table: Ints) -> float:
    """The F-score of pairs of instances. As in SemEval-2010, an instance on its own pairs with itself."""
    senses, clusters = table.sum(axis=1), table.sum(axis=0)
    lone_sense, lone_cluster = senses == 1, clusters == 1
    shared = _pairs(table) + table[lone_sense][:, lone_cluster].sum()
    return float(2 * shared / (_pairs(senses) + lone_sense.sum() + _pairs(clusters) + lone_cluster.sum()))


def b_cubed(table: Ints) -> float:
    """The F-score of the instances' mean precision and mean recall (Bagga and Baldwin 1998)."""
    squares = table * table
    precision = (squares.sum(axis=0) / table.sum(axis=0)).sum()
    recall = (squares.sum(axis=1) / table.sum(axis=1)).sum()
    return float(2 * precision * recall / (precision + recall) / table.sum())


def adjusted_rand(table: Ints) -> float:
    """Agreement on pairs: 0 by chance, 1 for the senses themselves (Hubert and Arabie 1985)."""
    senses = table.sum(axis=1)
    by_sense, by_cluster, by_both = _pairs(senses), _pairs(table.sum(axis=0)), _pairs(table)
    if by_sense == by_cluster == by_both:
        return 1.0
    by_chance = by_sense * by_cluster / _pairs(senses.sum(keepdims=True))
    return (by_both - by_chance) / ((by_sense + by_cluster) / 2 - by_chance)


def _renumbered(labels: Ints) -> Ints:
    return (np.bincount(labels) > 0).cumsum()[labels] - 1


def _entropy(counts: Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))


def _pairs(counts: Ints) -> int:
    return int((counts * (counts - 1)).sum()) // 2
