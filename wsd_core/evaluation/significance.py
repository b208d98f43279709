"""Bootstrap intervals and paired tests for scores of the form sum / sum over items: instances or words."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats
from wsd_core.evaluation.credit import ratio

RESAMPLES = 10_000
_CELLS_AT_ONCE = 2_000_000


class Difference(NamedTuple):
    """One score less another, with its 95% interval and the two-sided p-value of there being none."""

    value: float
    low: float
    high: float
    p: float


def ratio_of_sums(numerators: Floats, denominators: Floats) -> float:
    """Nothing out of nothing is 0, as the Senseval scorer has it."""
    return float(numerators.sum() / (denominators.sum() or 1))


def bootstrap_interval(
    numerators: Floats, denominators: Floats, seed: int, resamples: int = RESAMPLES
) -> tuple[float, float]:
    """The 95% percentile interval of `ratio_of_sums`."""
    sums = _resampled_sums(np.column_stack([numerators, denominators]), seed, resamples)
    return _interval(ratio(sums[:, 0], sums[:, 1]))


def paired_bootstrap(
    first: tuple[Floats, Floats], second: tuple[Floats, Floats], seed: int, resamples: int = RESAMPLES
) -> Difference:
    """Compare two systems' (numerators, denominators) on the same items, drawing the same items for both.

    The p-value is how often the resampled difference strays from the observed one by as much as that strays
    from zero (Efron and Tibshirani 1993). It is never less than 1 / (resamples + 1).
    """
    observed = ratio_of_sums(*first) - ratio_of_sums(*second)
    sums = _resampled_sums(np.column_stack([*first, *second]), seed, resamples)
    resampled = ratio(sums[:, 0], sums[:, 1]) - ratio(sums[:, 2], sums[:, 3])
    # Differences of counts often tie exactly, and rounding must not decide those.
    as_far = np.count_nonzero(np.abs(resampled - observed) >= abs(observed) - 1e-12)
    return Difference(observed, *_interval(resampled), (int(as_far) + 1) / (len(resampled) + 1))


def holm(p_values: Floats) -> Floats:
    """P-values corrected for having made all of these tests, by Holm's (1979) step-down method."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def _resampled_sums(items: Floats, seed: int, resamples: int) -> Floats:
    """A row of column sums per resample. Items take few distinct values, so we draw how many of each."""
    if not len(items):
        return np.zeros((1, items.shape[1]))
    kinds, counts = np.unique(items, axis=0, return_counts=True)
    random, step = np.random.default_rng(seed), max(1, _CELLS_AT_ONCE // len(kinds))
    sizes = [min(step, resamples - done) for done in range(0, resamples, step)]
    return np.concatenate([random.multinomial(len(items), counts / len(items), n) @ kinds for n in sizes])


def _interval(scores: Floats) -> tuple[float, float]:
    low, high = np.quantile(scores, [0.025, 0.975])
    return float(low), float(high)
