"""How much of the variance of the score each parameter explains. The report and the dashboard both show this."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from scipy.linalg import block_diag
from scipy.sparse import csr_array

from wsd_core.arrays import Floats, Ints

MOST_VALUES = 30
"""A numeric parameter with more values than this is always binned."""
MOST_BINS = 10
_SETTINGS_PER_BIN = 5


class Levels(NamedTuple):
    """A parameter's values, or bins of neighbouring ones."""

    codes: Ints
    """Per setting. -1 where the parameter was not drawn."""
    labels: list[str]


def is_scale(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and not is_bool_dtype(column)


def levels(column: pd.Series, most_values: int = MOST_VALUES) -> Levels:
    """Bins hold equally many of the values tried, which suits a logarithmic range too."""
    codes, values = pd.factorize(column, sort=True)
    if not is_scale(column):
        return Levels(codes, list(map(str, values)))
    n_bins = len(values) if len(values) <= most_values else min(most_values, MOST_BINS)
    bins = np.arange(len(values)) * n_bins // max(len(values), 1)
    ends = [values[bins == number][[0, -1]].tolist() for number in range(n_bins)]
    # As few digits as tell all the ends apart.
    distinct = {end for pair in ends for end in pair}
    digits = next(n for n in range(3, 18) if len({f"{end:.{n}g}" for end in distinct}) == len(distinct))
    labels = ["–".join(dict.fromkeys(_number(end, digits) for end in pair)) for pair in ends]
    return Levels(np.append(bins, -1)[codes], labels)


def _number(value: float, digits: int) -> str:
    return f"{value:.0f}" if abs(value) >= 10**digits else f"{value:.{digits}g}"


def variance_shares(settings: pd.DataFrame, scores: Floats, *, is_search: bool) -> pd.Series[float]:
    """By parameter that varies, largest first. What is left of 1 is due to parameters acting together.

    The score is fitted by least squares as a sum of one effect per parameter, and what that explains is divided by
    the effects' variances. On a whole grid this is the analysis of variance. Fitting them jointly keeps a parameter
    from being credited with those that a search tried it with.
    """
    is_scored = np.isfinite(scores)
    varied = [name for name in settings.columns if settings[name][is_scored].nunique() > 1]
    if not varied or np.ptp(scores[is_scored]) < 1e-12:
        return pd.Series(0.0, varied)
    centred = scores[is_scored] - scores[is_scored].mean()
    # A search seldom repeats a value, and a level for each would explain anything.
    affordable = int(np.clip(len(centred) // (_SETTINGS_PER_BIN * len(varied)), 2, MOST_BINS))
    factors = [levels(settings[name][is_scored], affordable if is_search else MOST_VALUES) for name in varied]

    starts = np.cumsum([0, *(len(labels) for _, labels in factors)])
    codes = np.column_stack([factor.codes for factor in factors])
    drawn = codes >= 0
    offsets = np.append(0, drawn.sum(axis=1).cumsum())
    has_level = csr_array((np.ones(offsets[-1]), (codes + starts[:-1])[drawn], offsets), (len(codes), starts[-1]))
    # An effect averages 0 over the settings that drew its parameter, so it takes nothing from the one it depends on.
    counts = np.split(has_level.sum(axis=0), starts[1:-1])
    centring = block_diag(*(np.eye(len(own)) - (own / own.sum())[:, None] for own in counts))
    products, with_score = centring.T @ (has_level.T @ has_level).toarray() @ centring, centred @ has_level @ centring
    effects = centring @ np.linalg.lstsq(products, with_score, rcond=1e-10)[0]

    variances = np.add.reduceat(np.concatenate(counts) * effects**2, starts[:-1])
    explained = max(centred @ (has_level @ effects), 0) / (centred @ centred)
    shares = explained * variances / (variances.sum() or 1)
    return pd.Series(shares, varied).sort_values(ascending=False, kind="stable")
