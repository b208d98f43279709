"""From the contexts of many hubs to a few groups of contexts, by merging the groups that mean the same."""

import numpy as np

from wsd_core.arrays import Floats, Ints, scale_to_unit_rows
from wsd_core.induction.context_vectors import Bags, embed_contexts, one_hot
from wsd_core.induction.sense_words import regroup
from wsd_core.weights import Weights

MIN_SHARE = 0.02
FEW_GROUPS = 8
"""While there are more, small groups have the chance to find each other before they count as slivers."""
K_MEANS_ROUNDS, REGROUPINGS = 4, 6


def group_by_hubs(bags: Bags, by_hub: Weights, n_groups: int, *, min_share: float = 0, fewest: int = 0) -> Ints:
    """Each context's group, or -1 if it shares no word with the others. `bags` holds the recurring words.

    Contexts start with their hub, groups merge down to `n_groups`, and then each context chooses its group anew.
    That last step leaves each group its `fewest` members, so at 0 some may die out.
    """
    vectors = embed_contexts(bags)
    placed, hubs = vectors.any(axis=1), by_hub.top()
    vectors, labels = vectors[placed], np.full(len(placed), -1)
    if hubs[placed].max(initial=-1) < 0:
        return labels
    groups: Ints = np.unique_inverse(_nearest(vectors, hubs[placed])).inverse_indices
    groups = merge_whole(one_hot(groups).T @ vectors, np.bincount(groups), n_groups, min_share)[groups]
    for _ in range(K_MEANS_ROUNDS):
        moved = _nearest(vectors, groups)
        if np.array_equal(moved, groups) or not np.bincount(moved, minlength=groups.max() + 1).all():
            break
        groups = moved
    labels[placed] = groups
    return regroup(bags, labels, REGROUPINGS, fewest=fewest)


def merge_whole(sums: Floats, sizes: Ints, n_groups: int, min_share: float = MIN_SHARE) -> Ints:
    """Each cluster's group when `n_groups` are left, given the sum and the number of its contexts' vectors.

    The two groups whose members are most alike on average merge first, unless one is a sliver below `min_share`.
    """
    means, groups, counts = sums / sizes[:, None], np.arange(len(sizes)), sizes.astype(float)
    likeness, floor = means @ means.T, min_share * sizes.sum()
    np.fill_diagonal(likeness, -np.inf)
    for n_left in range(len(sizes), n_groups, -1):
        has_sliver = n_left <= n_groups + FEW_GROUPS and counts.min() < floor
        gone = counts.argmin() if has_sliver else likeness.argmax() // len(sizes)
        kept = likeness[gone].argmax()
        share = counts[gone] / (counts[gone] + counts[kept])
        likeness[kept] = likeness[:, kept] = share * likeness[gone] + (1 - share) * likeness[kept]
        likeness[gone] = likeness[:, gone] = -np.inf
        counts[kept], counts[gone], groups[groups == gone] = counts[kept] + counts[gone], np.inf, kept
    return np.isfinite(counts).cumsum()[groups] - 1


def _nearest(vectors: Floats, labels: Ints) -> Ints:
    """A round of spherical k-means."""
    return (vectors @ scale_to_unit_rows(one_hot(labels).T @ vectors).T).argmax(axis=1)
