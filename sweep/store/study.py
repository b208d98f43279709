"""A run as an Optuna study, in a journal file that the stock dashboard opens. The Parquet tables are the record.

The journal's lines are written here, a column at a time. Optuna's `add_trials`, even on a journal in memory,
would make p6700 more than a tenth slower. The tests read them back with Optuna.
"""

import json
import uuid
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sweep.spec.experiment import Experiment, Search
from sweep.spec.objectives import cost
from sweep.spec.spaces import distribution
from wsd_core.files import replacing

MOST_TRIALS = 10_000
"""The dashboard's plots stop being usable beyond this."""
BEST_TRIALS = 2_000

# Optuna's numbers for the journal's operations, a trial's states and an objective's directions.
CREATE_STUDY, SET_USER_ATTRIBUTE, SET_SYSTEM_ATTRIBUTE, CREATE_TRIAL = 0, 2, 3, 4
COMPLETE, FAIL = 1, 3
MINIMISE, MAXIMISE = 1, 2

_json = json.JSONEncoder(separators=(",", ":")).encode


class Journal:
    """Always begun anew, so that a torn line left by a killed run is never appended to."""

    def __init__(self, path: Path, experiment: Experiment, about: Mapping[str, Any]) -> None:
        self._path, self._objectives, self._size = path, [measure.name for measure in experiment.objectives], 0
        is_search = isinstance(experiment.settings, Search)
        self._space = {name: distribution(axis, is_search) for name, axis in experiment.axes.items()}
        # The id makes each journal's first line its own, which is how the dashboard tells them apart.
        self._writer = uuid.uuid4().hex[:12]
        ways = [MINIMISE if measure.minimised else MAXIMISE for measure in experiment.objectives]
        opening = [
            self._record(CREATE_STUDY, study_name=experiment.name, directions=ways),
            self._record(SET_SYSTEM_ATTRIBUTE, system_attr={"study:metric_names": self._objectives}),
            *(self._record(SET_USER_ATTRIBUTE, user_attr={key: value}) for key, value in about.items()),
        ]
        with replacing(path) as scratch:
            scratch.write_text("\n".join([*opening, ""]), encoding="ascii")

    def extend(self, trials: pd.DataFrame) -> None:
        """A search's next batch, which is numbered from 0."""
        self.add(trials.assign(trial=trials.trial + self._size))
        self._size += len(trials)

    def add(self, trials: pd.DataFrame) -> None:
        """Rows of the trials table. Columns that are no parameters or objectives become user attributes."""
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        space = {name: _json(described) for name, described in self._space.items()}
        shared = self._record(CREATE_TRIAL, datetime_start=now, datetime_complete=now, distributions=space)
        # The dashboard finds the Pareto front itself, as a search goes.
        placed = {*space, *self._objectives, "trial", "corpus", "score", "pareto"}
        others = [name for name in trials.columns if name not in placed]
        pieces = [
            [shared.removesuffix("}")] * len(trials),
            self._outcomes(trials),
            repeat(',"params":{'),
            *(self._members(trials[name], first=not place) for place, name in enumerate(space)),
            repeat('},"user_attrs":{'),
            *(self._members(trials[name], first=name == "trial") for name in ("trial", *others)),
            repeat("}}\n"),
        ]
        with self._path.open("a", encoding="ascii") as file:
            file.writelines(map("".join, zip(*pieces, strict=False)))

    def _record(self, operation: int, **fields: object) -> str:
        return _json({"op_code": operation, "worker_id": self._writer, "study_id": 0, **fields})

    def _outcomes(self, trials: pd.DataFrame) -> list[str]:
        values = trials[self._objectives].to_numpy(dtype=float)
        # Optuna has no complete trial without a value.
        complete = trials.error.isna().to_numpy() & np.isfinite(values).all(axis=1)
        return [
            f',"state":{COMPLETE},"values":{row}' if is_complete else f',"state":{FAIL}'
            for row, is_complete in zip(values.tolist(), complete.tolist(), strict=True)
        ]

    def _members(self, column: pd.Series, first: bool) -> list[str]:
        """Per row, `"name":value`, or nothing for a missing value. Each distinct value is encoded once."""
        index, distinct = column.factorize()
        choices = self._space.get(str(column.name), {}).get("choices")
        values = [choices.index(value) for value in distinct.tolist()] if choices else distinct.tolist()
        key = f"{'' if first else ','}{_json(column.name)}:"
        # No encoded value holds a line break.
        encoded = json.dumps(values, separators=("\n", ":"))[1:-1].splitlines()
        return np.array([*(key + value for value in encoded), ""], dtype=object)[index].tolist()


def write_study(
    path: Path, experiment: Experiment, trials: pd.DataFrame, selection: pd.DataFrame, signature: str
) -> None:
    """The finished study, whose finalists carry their role and test score."""
    chosen = selection.dropna(subset="trial").drop_duplicates("trial", keep="last").set_index("trial")
    about: dict[str, Any] = {"settings": len(trials)}
    for label, rows in (
        ("tuned", chosen[chosen.role == "tuned"]),
        ("selected on the test data", chosen[chosen.selected]),
    ):
        for trial, score in rows.test_score.dropna().items():
            about[label] = f"trial {trial}, test {experiment.objectives[0].name} {score:.1%}"
    if len(trials) > MOST_TRIALS:
        about["shown"] = (
            f"{MOST_TRIALS:,} of the {len(trials):,} trials: the finalists, the best {BEST_TRIALS:,}, "
            "any Pareto front, and a seeded sample. trials.parquet has them all."
        )
        trials = _sample(experiment, trials, chosen.index)
    with replacing(path) as scratch:
        journal = Journal(scratch, experiment, about | {"signature": signature})
        journal.add(trials.join(chosen[["role", "test_score", "selected"]], on="trial"))


def _sample(experiment: Experiment, trials: pd.DataFrame, finalists: pd.Index) -> pd.DataFrame:
    priority = np.random.default_rng(experiment.seed).random(len(trials))
    ranked = cost(experiment.objectives[0], trials.score.to_numpy()).argsort(kind="stable")
    priority[ranked[:BEST_TRIALS]] -= 2
    priority[trials.get("pareto", [])] -= 1
    priority[finalists] = -np.inf
    return trials.iloc[np.sort(priority.argpartition(MOST_TRIALS)[:MOST_TRIALS])]
