"""Bootstrap intervals and paired tests for any measure, by resampling instances or words."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Array, Floats
from wsd_core.evaluation.measures import Cells, Measure

RESAMPLES = 10_000
_CELLS_AT_ONCE = 2_000_000


class Difference(NamedTuple):
    """One score less another, with its 95% interval and the two-sided p-value of there being none."""

    value: float
    low: float
    high: float
    p: float


def interval(
    measure: Measure, cells: Cells, totals: Array, seed: int = 0, resamples: int = RESAMPLES
) -> tuple[float, float]:
    """The 95% percentile interval of one setting's score.

    The rows of `cells` are what is resampled: words or, if `measure.by_instance`, instances with a total of 1.
    """
    return _interval(measure.from_sums(*_resampled_sums(measure.terms(cells, totals), seed, resamples)))


def paired_test(
    measure: Measure, first: Cells, second: Cells, totals: Array, seed: int = 0, resamples: int = RESAMPLES
) -> Difference:
    """Compare two settings on the same rows, as in `interval`, drawing the same rows for both.

    The p-value is how often the resampled difference strays from the observed one by as much as that strays
    from zero (Efron and Tibshirani 1993). It is never less than 1 / (resamples + 1).
    """
    observed = (measure.pooled(first, totals) - measure.pooled(second, totals)).item()
    terms = [*measure.terms(first, totals), *measure.terms(second, totals)]
    ours, theirs = np.split(_resampled_sums(terms, seed, resamples), 2)
    resampled = measure.from_sums(*ours) - measure.from_sums(*theirs)
    # Differences of counts often tie exactly, and rounding must not decide those.
    as_far = np.count_nonzero(np.abs(resampled - observed) >= abs(observed) - 1e-12)
    return Difference(observed, *_interval(resampled), (int(as_far) + 1) / (len(resampled) + 1))


def holm(p_values: Floats) -> Floats:
    """P-values corrected for having made all of these tests, by Holm's (1979) step-down method."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def _resampled_sums(terms: list[Floats], seed: int, resamples: int) -> Floats:
    """A row per term, with its sum in each resample. Items take few distinct values, so we draw how many of each."""
    items = np.column_stack(terms)
    if not len(items):
        return np.zeros((len(terms), 1))
    kinds, counts = np.unique(items, axis=0, return_counts=True)
    random, step = np.random.default_rng(seed), max(1, _CELLS_AT_ONCE // len(kinds))
    sizes = [min(step, resamples - done) for done in range(0, resamples, step)]
    return np.concatenate([random.multinomial(len(items), counts / len(items), n) @ kinds for n in sizes]).T


def _interval(scores: Floats) -> tuple[float, float]:
    low, high = np.quantile(scores, [0.025, 0.975])
    return float(low), float(high)
