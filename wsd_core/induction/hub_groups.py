"""Merging hubs that mean the same, until a handful of senses is left."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints, scale_to_unit_rows
from wsd_core.kernel import kernel
from wsd_core.threads import one_blas_thread
from wsd_core.weights import Weights

FEWEST_SENSES, MOST_SENSES = 2, 8
FEWEST_MEMBERS, MIN_SHARE = 3, 0.02
REGROUPINGS = 4
CHANCE = 0.1
"""Among n contexts, a further group must add CHANCE / sqrt(n) to modularity: small samples divide by luck."""


class Partition(NamedTuple):
    labels: Ints
    """Per context: its group, or -1."""
    fewest_groups: int
    fewest_members: float
    """What later stages must preserve: so many groups of this size."""


@one_blas_thread()
def merge_hubs(vectors: Floats, by_hub: Weights, *, senses: int, detail: float, min_share: float) -> Partition:
    """Group contexts by hub, and merge the groups most alike, letting contexts change sides after each merge.

    Unless `senses` gives the number, take the fewest groups that reach `detail` times the best modularity.
    """
    labels = np.full(len(vectors), -1)
    placed = vectors.any(axis=1)
    vectors, hubs = vectors[placed].astype(np.float32), by_hub.top()[placed].astype(np.int64)
    floor = max(FEWEST_MEMBERS, min_share * len(vectors))
    fewest, most = senses or FEWEST_SENSES, senses or MOST_SENSES
    if hubs.max(initial=-1) >= 0:
        path = list(_coarser_and_coarser(vectors, hubs, fewest, most, floor))
        fit = np.array([_modularity(vectors, groups) for groups in path])
        fit -= np.array([groups.max() + 1 - fewest for groups in path]) * CHANCE / np.sqrt(len(vectors))
        labels[placed] = path[np.flatnonzero(fit >= fit.max() - (1 - detail) * abs(fit.max()))[-1]]
    return Partition(labels, fewest, floor)


def merge_whole(sums: Floats, sizes: Ints, senses: int) -> Ints:
    """Each cluster's group when `senses` are left, given the sum and the number of its contexts' vectors."""
    groups: Ints = np.arange(len(sizes))
    while groups.max() >= senses:
        group_sizes = np.bincount(groups, sizes).astype(np.int64)
        groups = _merged(groups, _sums(sums, groups), group_sizes, MIN_SHARE * sizes.sum())
    return groups


def _coarser_and_coarser(vectors: Floats, hubs: Ints, fewest: int, most: int, floor: float) -> Iterator[Ints]:
    """The partitions on the way down that have at most `most` groups and no sliver, and the last one."""
    labels: Ints = np.unique_inverse(_nearest(vectors, hubs)).inverse_indices
    while True:
        labels = _regrouped(vectors, labels)
        sizes = np.bincount(labels)
        if len(sizes) <= fewest or (len(sizes) <= most and sizes.min() >= floor):
            yield labels
        if len(sizes) <= fewest:
            return
        # Small groups get the chance to find each other before they count as slivers.
        sliver = floor if len(sizes) <= max(most, MOST_SENSES) else 0
        labels = _merged(labels, _sums(vectors, labels), sizes, sliver)


def _merged(labels: Ints, sums: Floats, sizes: Ints, floor: float) -> Ints:
    """Join the two groups whose members are most alike on average; but one smaller than `floor` goes first."""
    means = sums / sizes[:, None]
    likeness = means @ means.T
    np.fill_diagonal(likeness, -np.inf)
    gone = sizes.argmin() if sizes.min() < floor else likeness.max(axis=1).argmax()
    labels = np.where(labels == gone, likeness[gone].argmax(), labels)
    return labels - (labels > gone)


def _regrouped(vectors: Floats, labels: Ints) -> Ints:
    """Rounds of spherical k-means, none of which may empty a group. While groups are many, one will do."""
    n_groups = labels.max() + 1
    for _ in range(REGROUPINGS if n_groups <= MOST_SENSES else 1):
        moved = _nearest(vectors, labels)
        if np.array_equal(moved, labels) or not np.bincount(moved, minlength=n_groups).all():
            break
        labels = moved
    return labels


def _nearest(vectors: Floats, labels: Ints) -> Ints:
    return (vectors @ scale_to_unit_rows(_sums(vectors, labels)).T.astype(vectors.dtype)).argmax(axis=1)


def _modularity(vectors: Floats, labels: Ints) -> float:
    """Newman's modularity, of the graph that joins every two contexts by their cosine."""
    sums = _sums(vectors, labels)
    links = sums @ sums.T - np.diag(np.bincount(labels))
    links /= max(links.sum(), 1e-9)
    return np.trace(links) - (links.sum(axis=1) ** 2).sum()


@kernel
def _sums(vectors: Floats, labels: Ints) -> Floats:
    sums = np.zeros((labels.max() + 1, vectors.shape[1]))
    for context in range(len(labels)):
        if labels[context] >= 0:
            for axis in range(vectors.shape[1]):
                sums[labels[context], axis] += vectors[context, axis]
    return sums
