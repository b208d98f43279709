"""From a graph's many small communities to a few senses."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints

FEWEST_SENSES, MOST_SENSES = 2, 8
"""The bounds on the number of senses, when none is asked for."""


class _Grouping(NamedTuple):
    group: Ints
    """Per community."""
    sizes: Floats
    gaps: Floats
    """Per pair of groups: the mean cosine within them, less the mean cosine between them."""


def merge_communities(sums: Floats, sizes: Ints, senses: int, separation: float, min_share: float) -> Ints:
    """Each community's sense, largest first, given the sum and the number of its unit vectors.

    The closest groups merge until `senses` are left or, if that is 0, until all are `separation` apart.
    A group with less than `min_share` of the occurrences does not count, and joins its closest sense.
    """
    products, smallest = (sums @ sums.T).astype(float), min_share * sizes.sum()
    if not senses:
        apart = next(step for step in _groupings(products, sizes) if step.gaps.min() >= separation)
        senses = int(np.clip((apart.sizes >= smallest).sum(), FEWEST_SENSES, MOST_SENSES))
    senses = min(senses, len(sizes))

    def merit(step: _Grouping) -> tuple[float, int]:
        """The last step with enough large groups, or else the one that comes closest to having them."""
        return min(np.sort(step.sizes)[-senses], smallest), -len(step.sizes)

    chosen = max((step for step in _groupings(products, sizes) if len(step.sizes) >= senses), key=merit)
    kept = np.argsort(-chosen.sizes, kind="stable")[:senses]
    sense_of_group = chosen.gaps[:, kept].argmin(axis=1)
    sense_of_group[kept] = np.arange(senses)
    rank = np.argsort(-np.bincount(sense_of_group, chosen.sizes), kind="stable").argsort()
    return rank[sense_of_group[chosen.group]].astype(np.int32)


def _groupings(products: Floats, sizes: Ints) -> Iterator[_Grouping]:
    """From every community alone to all in one, merging the closest pair at each step."""
    products, counts, group = products.copy(), sizes.astype(float), np.arange(len(sizes))
    while True:
        within = np.divide(
            products.diagonal() - counts, counts * (counts - 1), out=np.ones_like(counts), where=counts > 1
        )
        gaps = (within[:, None] + within) / 2 - products / np.outer(counts, counts)
        np.fill_diagonal(gaps, np.inf)
        yield _Grouping(group, counts.copy(), gaps)
        if len(counts) == 1:
            return
        first, second = sorted(divmod(int(gaps.argmin()), len(counts)))
        products[first] += products[second]
        products[:, first] += products[:, second]
        counts[first] += counts[second]
        products, counts = np.delete(np.delete(products, second, 0), second, 1), np.delete(counts, second)
        group = np.where(group == second, first, group - (group > second))
