"""What the figures show of a run's settings, computed on whole columns so that a million take no time."""

from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from sweep.reports.importance import levels, variance_shares
from sweep.store.folder import Run
from wsd_core.arrays import Floats
from wsd_core.evaluation.measures import COUNTS, Measure, stored_measure

NOT_DRAWN = "not drawn"


class Trials:
    """The settings that did not fail, of a run that has a tuned one."""

    def __init__(self, run: Run) -> None:
        self._run, experiment = run, run.info["experiment"]
        self.objective = stored_measure(experiment["objective"])
        self.second_objective = experiment["second_objective"] and stored_measure(experiment["second_objective"])
        self.is_search = "search" in experiment
        self.tried = run.trials[run.trials["error"].isna()]
        """With those that a race dropped."""
        self.frame = self.tried[~self.tried["dropped"]] if "dropped" in self.tried else self.tried
        """Those that ran on every word."""
        self.varied = [name for name in run.info["parameters"] if self.tried[name].nunique(dropna=False) > 1]
        self.tuned_trial = run.selection.query("role == 'tuned'")["trial"].iloc[0]
        self.tuned = int(np.flatnonzero(self.frame["trial"] == self.tuned_trial)[0])
        """The tuned setting's row of `frame`."""

    @property
    def n_dropped(self) -> int:
        return len(self.tried) - len(self.frame)

    def shown(self, measure: Measure) -> Floats:
        """For each of `frame`, as people are shown it."""
        return scale(measure) * self.frame[measure.name].to_numpy()

    def label(self, measure: Measure) -> str:
        return axis_label(measure, self._run.info["data"]["tune"]["name"])

    @cached_property
    def shared_words(self) -> pd.DataFrame:
        """The rows of the table `words` for the words that all of a race's settings ran on."""
        rows = self._run.words[self._run.words["trial"].isin(self.tried["trial"])]
        return rows[rows["correct"].notna().groupby(rows["word"]).transform("all")].sort_values(["word", "trial"])

    def comparable(self, measure: Measure) -> Floats:
        """For each of `tried`. After a race it is taken over the words that they share, since the rest differ."""
        if not self.n_dropped:
            return self.tried[measure.name].to_numpy()
        names = (*COUNTS, *measure.columns, "total")
        cells = {name: self.shared_words[name].to_numpy().reshape(-1, len(self.tried)) for name in names}
        return measure.pooled(cells, cells["total"][:, 0])

    def shares(self, measure: Measure) -> pd.Series[float]:
        """Each parameter's share of the measure's variance."""
        return variance_shares(self.tried[self.varied], self.comparable(measure), is_search=self.is_search)

    @cached_property
    def similarity(self) -> Floats | None:
        """Each setting's cosine with the tuned one, or None if they are all the same.

        Numbers are taken unscaled, as in the paper. Varied text has a dimension for each of its values.
        """
        products, squares = np.zeros(len(self.frame)), np.zeros(len(self.frame))
        for name in self._run.info["parameters"]:
            if is_numeric_dtype(self.frame[name]):
                values = self.frame[name].to_numpy(dtype=float, na_value=0)
                products += values * values[self.tuned]
                squares += values * values
            elif name in self.varied:
                codes = self.frame[name].factorize()[0]
                products += codes == codes[self.tuned]
                squares += 1
        lengths = np.sqrt(squares * squares[self.tuned])
        cosines = products / np.where(lengths == 0, 1, lengths)
        return cosines if np.ptp(cosines) > 1e-9 else None

    def effect(self, name: str) -> pd.DataFrame:
        """The quartiles and the best of the `comparable` scores, in %, at each of a parameter's values or bins.

        `tuned` has the tuned setting's score, at its own value.
        """
        codes, labels = levels(self.tried[name])
        if (codes < 0).any():
            codes, labels = codes % (len(labels) + 1), [*labels, NOT_DRAWN]
        scores = 100 * self.comparable(self.objective)
        order = codes.astype(np.min_scalar_type(len(labels))).argsort(kind="stable")
        parts = np.split(scores[order], np.bincount(codes).cumsum()[:-1])
        spreads = [np.quantile(part, [0.25, 0.5, 0.75, 0 if self.objective.minimised else 1]) for part in parts]
        effect = pd.DataFrame(spreads, columns=["low", "middle", "high", "best"]).assign(label=labels)
        tuned = np.flatnonzero(self.tried["trial"] == self.tuned_trial)[0]
        return effect.assign(tuned=np.where(effect.index == codes[tuned], scores[tuned], np.nan))


def scale(measure: Measure) -> int:
    """Scores are shown in percent, and figures such as the number of clusters as they are."""
    return 1 if measure.needs == "nothing" else 100


def axis_label(measure: Measure, corpus: str) -> str:
    """A corpus may be named by a path that is longer than the axis, and a user's measure by a long module."""
    unit = " (%)" if scale(measure) == 100 else ""
    return f"{shortened(measure.label)} on {shortened(corpus)}{unit}"


def shortened(name: str) -> str:
    return name if len(name) <= 26 else f"…{name[-25:]}"
