"""What the figures show of a run's settings, computed on whole columns so that a million take no time."""

from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from sweep.store.folder import Run
from wsd_core.arrays import Floats
from wsd_core.evaluation.measures import stored_measure

MOST_VALUES = 30
N_BINS = 10


class Trials:
    """The settings that did not fail, of a run that has a tuned one."""

    def __init__(self, run: Run) -> None:
        self.frame = run.trials[run.trials["error"].isna()]
        self.objective: str = run.info["experiment"]["objective"]
        self.second_objective: str | None = run.info["experiment"]["second_objective"]
        self._corpus, self._parameters = run.info["data"]["tune"]["name"], run.info["parameters"]
        self.varied = [name for name in self._parameters if (self.frame[name] != self.frame[name].iloc[0]).any()]
        trial = run.selection.query("role == 'tuned'")["trial"].iloc[0]
        self.tuned = int(np.flatnonzero(self.frame["trial"] == trial)[0])
        """The tuned setting's row."""

    def percent(self, measure: str) -> Floats:
        return 100 * self.frame[measure].to_numpy()

    def label(self, measure: str) -> str:
        return axis_label(measure, self._corpus)

    @cached_property
    def similarity(self) -> Floats | None:
        """Each setting's cosine with the tuned one, or None if they are all the same.

        Numbers are taken unscaled, as in the paper. Varied text has a dimension for each of its values.
        """
        products, squares = np.zeros(len(self.frame)), np.zeros(len(self.frame))
        for name in self._parameters:
            column = self.frame[name]
            if is_numeric_dtype(column):
                values = column.to_numpy(dtype=float)
                products += values * values[self.tuned]
                squares += values * values
            elif name in self.varied:
                products += (column == column.iloc[self.tuned]).to_numpy()
                squares += 1
        lengths = np.sqrt(squares * squares[self.tuned])
        cosines = products / np.where(lengths == 0, 1, lengths)
        return cosines if np.ptp(cosines) > 1e-9 else None

    def is_binned(self, name: str) -> bool:
        return is_numeric_dtype(self.frame[name]) and self.frame[name].nunique() > MOST_VALUES

    def effect(self, name: str) -> pd.DataFrame:
        """The score's quartiles and best, in %, at each of a parameter's values, or in bins of many."""
        column = self.frame[name]
        groups, values = pd.factorize(column, sort=True)
        if self.is_binned(name):
            # Bins hold equally many of the values tried, which suits a logarithmic range too.
            bins = np.arange(len(values)) * N_BINS // len(values)
            groups, values = (
                bins[groups],
                values[bins.searchsorted(np.arange(N_BINS)) + len(values) // N_BINS // 2],
            )
            labels = [f"≈{float(f'{value:.2g}'):g}" for value in values]
        else:
            labels = [f"{value:.4g}" if is_float_dtype(column) else str(value)[:24] for value in values]
        order = groups.astype(np.min_scalar_type(len(labels))).argsort(kind="stable")
        parts = np.split(self.percent("score")[order], np.bincount(groups).cumsum()[:-1])
        best = 0 if stored_measure(self.objective).minimised else 1
        spreads = [np.quantile(part, [0.25, 0.5, 0.75, best]) for part in parts]
        effect = pd.DataFrame(spreads, columns=["low", "middle", "high", "best"])
        return effect.assign(label=labels, tuned=effect.index == groups[self.tuned])


def axis_label(measure: str, corpus: str) -> str:
    """A corpus may be named by a path that is longer than the axis."""
    return f"{measure} on {corpus if len(corpus) <= 24 else '…' + corpus[-23:]} (%)"
