"""A run as an Optuna study, in a journal file that the stock dashboard opens. The Parquet tables are the record."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import optuna
import pandas as pd
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.storages.journal import BaseJournalBackend, JournalStorage
from optuna.trial import TrialState, create_trial

from sweep.experiment import Experiment, Search
from sweep.objectives import cost, is_minimised
from sweep.spaces import Axis, Range
from wsd_core.files import replacing

MOST_TRIALS = 10_000
"""The dashboard's plots stop being usable beyond this."""
BEST_TRIALS = 2_000


def distributions(experiment: Experiment) -> dict[str, BaseDistribution]:
    is_search = isinstance(experiment.settings, Search)
    return {name: _distribution(axis, is_search) for name, axis in experiment.axes.items()}


def _distribution(axis: Axis, is_search: bool) -> BaseDistribution:
    if not isinstance(axis, Range):
        if is_search or isinstance(axis[0], bool | str):
            return CategoricalDistribution(axis)
        # A grid's numbers are plotted as numbers.
        axis = Range(min(axis), max(axis))  # type: ignore[arg-type]
    step = axis.step if is_search else None
    if isinstance(axis.low, int):
        return IntDistribution(axis.low, int(axis.high), axis.log, int(step or 1))
    return FloatDistribution(axis.low, axis.high, axis.log, step)


def directions(experiment: Experiment) -> list[str]:
    return ["minimize" if is_minimised(name) else "maximize" for name in experiment.objectives.names]


@contextmanager
def quiet_optuna() -> Iterator[None]:
    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(before)


class _Gathered(BaseJournalBackend):
    """Journal records in memory: Optuna's file backend locks and syncs for each one."""

    def __init__(self) -> None:
        self.records: list[dict[str, Any]] = []

    def read_logs(self, log_number_from: int) -> Iterable[dict[str, Any]]:
        return self.records[log_number_from:]

    def append_logs(self, logs: list[dict[str, Any]]) -> None:
        self.records += logs


class Journal:
    """Always begun anew, so that a torn line left by a killed run is never appended to."""

    def __init__(self, path: Path, experiment: Experiment, about: Mapping[str, Any]) -> None:
        self._path, self._objectives = path, experiment.objectives.names
        self._distributions = distributions(experiment)
        self._backend, self._saved = _Gathered(), 0
        self._storage = JournalStorage(self._backend)
        with quiet_optuna():
            study = optuna.create_study(
                storage=self._storage, study_name=experiment.name, directions=directions(experiment)
            )
        self._study = self._storage.get_study_id_from_name(study.study_name)
        self._storage.set_study_system_attr(self._study, "study:metric_names", self._objectives)
        for key, value in about.items():
            study.set_user_attr(key, value)

    def add(self, trials: pd.DataFrame) -> None:
        """Rows of the trials table. Columns that are no parameters or objectives become user attributes."""
        for row in trials.drop(columns=["corpus", "score"]).to_dict("records"):
            failed, values = isinstance(row["error"], str), [row.pop(name) for name in self._objectives]
            trial = create_trial(
                state=TrialState.FAIL if failed else TrialState.COMPLETE,
                values=None if failed else values,
                params={name: row.pop(name) for name in self._distributions},
                distributions=self._distributions,
                user_attrs={str(name): value for name, value in row.items() if not pd.isna(value)},
            )
            self._storage.create_new_trial(self._study, trial)
        self._save()

    def _save(self) -> None:
        lines = "".join(json.dumps(record) + "\n" for record in self._backend.records[self._saved :])
        if self._saved:
            with self._path.open("a", encoding="ascii") as file:
                file.write(lines)
        else:
            with replacing(self._path) as scratch:
                scratch.write_text(lines, encoding="ascii")
        self._saved = len(self._backend.records)


def write_study(
    path: Path, experiment: Experiment, trials: pd.DataFrame, selection: pd.DataFrame, signature: str
) -> None:
    """The finished study, whose finalists carry their role and test score."""
    chosen = selection.dropna(subset="trial").drop_duplicates("trial", keep="last").set_index("trial")
    about = {"signature": signature, "settings": len(trials)}
    if len(trials) > MOST_TRIALS:
        about["note"] = (
            f"This study holds {MOST_TRIALS:,} of the {len(trials):,} trials: the finalists, the best "
            f"{BEST_TRIALS:,}, any Pareto front, and a seeded sample. trials.parquet has them all."
        )
        priority = np.random.default_rng(experiment.seed).random(len(trials))
        priority[
            cost(experiment.objectives.main, trials.score.to_numpy()).argsort(kind="stable")[:BEST_TRIALS]
        ] -= 2
        priority[trials.get("pareto", [])] -= 1
        priority[chosen.index] = -np.inf
        trials = trials.iloc[np.sort(priority.argsort()[:MOST_TRIALS])]
    Journal(path, experiment, about).add(trials.join(chosen[["role", "test_score", "selected"]], on="trial"))
