"""Comparing the senses' shares between groups of occurrences, such as periods, genres or authors."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from wsd_core.arrays import Floats, Ints
from wsd_core.errors import WsdError, alternatives

PERMUTATIONS = 9999
_Z = NormalDist().inv_cdf(0.975)
_CELLS_AT_ONCE = 2_000_000


class GroupComparison(NamedTuple):
    groups: pd.DataFrame
    """A row per word, group and sense: its `size`, its `share` of the group, and that share's `low` and `high`."""
    changes: pd.DataFrame
    """A row per word, with the greatest `distance` first, and its `p`. Both need two groups or more."""


def compare_groups(occurrences: pd.DataFrame, by: str, *, seed: int = 0) -> GroupComparison:
    """Compare the shares of each word's senses between groups, and rank the words by how far the groups differ.

    Args:
        occurrences: A table with the columns `word` and `sense`, as `induce` and `tag` give.
        by: The column whose values are the groups. Rows with no sense or group, or `set_aside`, are left out.
        seed: The seed of the permutations.

    Returns:
        The shares with their 95% Wilson intervals, and each word's Jensen-Shannon distance, from 0 to 1. Its
        `p` is the chance of so great a distance if the word's lines are dealt to the groups at random.

    >>> senses = ["river"] * 8 + ["money"] * 12
    >>> lines = pd.DataFrame({"word": "bank", "sense": senses, "year": [1900] * 10 + [2000] * 10})
    >>> compare_groups(lines, "year").changes.distance.round(2).tolist()
    [0.78]
    """
    for name in ("word", "sense", by):
        if name not in occurrences:
            raise WsdError(f"The occurrences have no column {name}. {alternatives(name, occurrences.columns)}")
    lines = pd.DataFrame({"word": occurrences["word"], "group": occurrences[by], "sense": occurrences["sense"]})
    if "set_aside" in occurrences:
        lines["sense"] = lines["sense"].where(occurrences["set_aside"].isna())
    parts, changes = [], dict.fromkeys(lines["word"], (np.nan, np.nan))
    for word, rows in lines.dropna().groupby("word", sort=False):
        table = rows.groupby(["group", "sense"], observed=True).size().unstack(fill_value=0)
        table = table[table.sum().sort_values(ascending=False, kind="stable").index]
        counts = table.to_numpy()
        totals = counts.sum(axis=1, keepdims=True)
        figures = dict(zip(("low", "high"), _wilson_interval(counts, totals), strict=True))
        part = pd.MultiIndex.from_product([[word], table.index, table.columns], names=[*lines]).to_frame(index=False)
        figures = {"size": counts, "share": counts / totals, **figures}
        parts.append(part.assign(**{name: values.ravel() for name, values in figures.items()}))
        if len(counts) > 1:
            changes[word] = _tested_distance(counts, seed)
    if not parts:
        raise WsdError(f"No occurrence has both a sense and a value for {by}, so there are no groups to compare.")
    ranked = pd.DataFrame([(word, *tested) for word, tested in changes.items()], columns=["word", "distance", "p"])
    return GroupComparison(
        pd.concat(parts, ignore_index=True),
        ranked.sort_values("distance", ascending=False, kind="stable", ignore_index=True),
    )


def _wilson_interval(counts: Ints, totals: Ints) -> tuple[Floats, Floats]:
    spread = _Z * np.sqrt(counts * (1 - counts / totals) + _Z**2 / 4)
    low, high = ((counts + _Z**2 / 2 + sign * spread) / (totals + _Z**2) for sign in (-1, 1))
    return np.where(counts == 0, 0, low), np.where(counts == totals, 1, high)


def _tested_distance(counts: Ints, seed: int) -> tuple[float, float]:
    """Permuting the lines' groups keeps the table's margins, so tables are drawn directly, whatever their size."""
    from scipy.stats import random_table

    distance = float(_distances(counts))
    if counts.shape[1] == 1:
        return distance, 1.0
    tables, generator = random_table(counts.sum(axis=1), counts.sum(axis=0)), np.random.default_rng(seed)
    batches = np.array_split(
        np.arange(PERMUTATIONS), min(PERMUTATIONS, 1 + PERMUTATIONS * counts.size // _CELLS_AT_ONCE)
    )
    drawn = np.concatenate([_distances(tables.rvs(len(batch), random_state=generator)) for batch in batches])
    return distance, (1 + np.count_nonzero(drawn >= distance - 1e-7)) / (1 + PERMUTATIONS)


def _distances(counts: Ints) -> Floats:
    """Of tables of groups by senses: the root of the Jensen-Shannon divergence, over the greatest that it can be.

    For two groups, that is the usual distance in bits.
    """
    from scipy.special import entr

    shares = counts / counts.sum(axis=-1, keepdims=True)
    divergence = entr(shares.mean(axis=-2)).sum(axis=-1) - entr(shares).sum(axis=-1).mean(axis=-1)
    return np.sqrt(divergence.clip(0) / np.log(max(2, min(counts.shape[-2:]))))
