"""A run as an Optuna study, in a journal file that the stock dashboard opens. The Parquet tables are the record.

The journal's lines are written here, a column at a time. Optuna's `add_trials`, even on a journal in memory,
would make p6700 more than a tenth slower. The tests read them back with Optuna.
"""

import json
import time
import uuid
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sweep.engine.scores import Scores
from sweep.spec.experiment import Experiment, Search
from sweep.spec.objectives import cost
from sweep.spec.settings import Settings
from sweep.spec.spaces import Range
from sweep.store.columns import Column, parameter_columns
from sweep.store.record import Record
from sweep.store.tables import trials_table
from wsd_core.files import replacing

MOST_TRIALS = 10_000
"""The dashboard's plots stop being usable beyond this."""
BEST_TRIALS = 2_000
LIVE_SECONDS = 1.0

# Optuna's numbers for the journal's operations, a trial's states and an objective's directions.
CREATE_STUDY, SET_USER_ATTRIBUTE, SET_SYSTEM_ATTRIBUTE, CREATE_TRIAL = 0, 2, 3, 4
COMPLETE, PRUNED, FAIL = 1, 2, 3
MINIMISE, MAXIMISE = 1, 2

_json = json.JSONEncoder(separators=(",", ":")).encode


class Journal:
    """Always begun anew, so that a torn line left by a killed run is never appended to."""

    def __init__(self, path: Path, record: Record, about: Mapping[str, Any]) -> None:
        experiment = record.experiment
        self._path, self._objectives = path, [measure.name for measure in experiment.objectives]
        is_search = isinstance(experiment.settings, Search)
        self._space = {column.name: _distribution(column, is_search) for column in parameter_columns(experiment)}
        # The id makes each journal's first line its own, which is how the dashboard tells them apart.
        self._writer = uuid.uuid4().hex[:12]
        ways = [MINIMISE if measure.minimised else MAXIMISE for measure in experiment.objectives]
        about = {"settings": experiment.size, "identity": record.identity, **about}
        opening = [
            self._record(CREATE_STUDY, study_name=experiment.name, directions=ways),
            self._record(SET_SYSTEM_ATTRIBUTE, system_attr={"study:metric_names": self._objectives}),
            *(self._record(SET_USER_ATTRIBUTE, user_attr={key: value}) for key, value in about.items()),
        ]
        with replacing(path) as scratch:
            scratch.write_text("\n".join([*opening, ""]), encoding="ascii")

    def add(self, trials: pd.DataFrame) -> None:
        """Rows of the trials table. Columns that are no parameters or objectives become user attributes."""
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        opening = self._record(CREATE_TRIAL, datetime_start=now, datetime_complete=now).removesuffix("}")
        # The dashboard finds the Pareto front itself, as a search goes.
        placed = {*self._space, *self._objectives, "corpus", "score", "pareto", "dropped", "traceback"}
        drawn = {name: trials[name].notna().map({True: _json(one)}) for name, one in self._space.items()}
        numbered = {name: trials[name] for name in self._space}
        for name, distribution in self._space.items():
            if choices := distribution.get("choices"):
                numbered[name] = (
                    trials[name].astype(object).map({choice: place for place, choice in enumerate(choices)})
                )
        others = {name: trials[name] for name in trials.columns if name not in placed}
        objects = (_objects(columns, len(trials)) for columns in (drawn, numbered, others))
        with self._path.open("a", encoding="ascii") as file:
            file.writelines(
                f'{opening},{outcome},"distributions":{space},"params":{values},"user_attrs":{attributes}}}\n'
                for outcome, space, values, attributes in zip(self._outcomes(trials), *objects, strict=True)
            )

    def _record(self, operation: int, **fields: object) -> str:
        return _json({"op_code": operation, "worker_id": self._writer, "study_id": 0, **fields})

    def _outcomes(self, trials: pd.DataFrame) -> list[str]:
        values = trials[self._objectives].to_numpy(dtype=float)
        # Optuna has no complete trial without a value.
        complete = trials.error.isna().to_numpy() & np.isfinite(values).all(axis=1)
        states = np.where(complete, COMPLETE, np.where(trials.get("dropped", False), PRUNED, FAIL))
        return [
            f'"state":{state},"values":{row}' if state == COMPLETE else f'"state":{state}'
            for row, state in zip(values.tolist(), states.tolist(), strict=True)
        ]


class LiveStudy:
    """A search's trials as they come, for the dashboard. Quick batches are gathered, since each write has its cost."""

    def __init__(self, path: Path, record: Record) -> None:
        self._journal, self._experiment = Journal(path, record, {}), record.experiment
        self._waiting, self._size, self._due = list[Scores](), 0, 0.0

    def add(self, batch: Scores) -> None:
        self._waiting.append(batch)
        if time.monotonic() >= self._due:
            scores = Scores.joined(self._waiting, Settings.joined([one.settings for one in self._waiting]))
            trials = trials_table(self._experiment, "", scores)
            self._journal.add(trials.assign(trial=trials.trial + self._size))
            self._waiting, self._size, self._due = [], self._size + len(trials), time.monotonic() + LIVE_SECONDS


def _distribution(column: Column, is_search: bool) -> dict[str, Any]:
    """As Optuna writes one in JSON."""
    if not isinstance(axis := column.axis, Range):
        shown = [column.shown(value) for value in axis if value is not None or not column.kind]
        if is_search or column.kind not in (int, float):
            return {"type": "categorical", "choices": shown}
        # A grid's numbers are plotted as numbers.
        axis = Range(min(shown), max(shown))
    kind = int if column.kind is int else float
    step = {"step": kind(axis.step)} if axis.step else {}
    return {"type": kind.__name__, "low": kind(axis.low), "high": kind(axis.high), "log": axis.log, **step}


def _objects(columns: Mapping[str, pd.Series], n_rows: int) -> list[str]:
    """Each row as a JSON object, less its missing values. Each distinct value is encoded once."""
    members = [[""] * n_rows]
    for name, column in columns.items():
        index, distinct = column.factorize()
        # No encoded value holds a line break.
        encoded = json.dumps(distinct.tolist(), separators=("\n", ":"))[1:-1].splitlines()
        members.append(np.array([*(f",{_json(name)}:{value}" for value in encoded), ""], dtype=object)[index].tolist())
    return [f"{{{''.join(row)[1:]}}}" for row in zip(*members, strict=True)]


def write_study(path: Path, record: Record, trials: pd.DataFrame, selection: pd.DataFrame) -> None:
    """The finished study, whose finalists carry their role and their score on the first test corpus."""
    first = selection[selection.corpus.isna() | selection.corpus.isin(selection.corpus[:1])]
    chosen = first.dropna(subset="trial").drop_duplicates("trial", keep="last").set_index("trial")
    about: dict[str, Any] = {}
    for label, rows in (
        ("tuned", chosen[chosen.role == "tuned"]),
        ("selected on the test data", chosen[chosen.selected]),
    ):
        for row in rows.dropna(subset="test_score").itertuples():
            about[label] = f"trial {row.Index}, test {row.measure!s} {row.test_score:.1%}"  # type: ignore[str-bytes-safe]
    if len(trials) > MOST_TRIALS:
        about["shown"] = (
            f"{MOST_TRIALS:,} of the {len(trials):,} trials: the finalists, the best {BEST_TRIALS:,}, "
            "any Pareto front, and a seeded sample. trials.parquet has them all."
        )
        trials = _sample(record.experiment, trials, chosen.index)
    with replacing(path) as scratch:
        journal = Journal(scratch, record, about | {"signature": record.signature})
        journal.add(trials.join(chosen[["role", "test_score", "selected"]], on="trial"))


def _sample(experiment: Experiment, trials: pd.DataFrame, finalists: pd.Index) -> pd.DataFrame:
    priority = np.random.default_rng(experiment.rules.seed).random(len(trials))
    ranked = cost(experiment.objectives[0], trials.score.to_numpy()).argsort(kind="stable")
    priority[ranked[:BEST_TRIALS]] -= 2
    priority[trials.get("pareto", [])] -= 1
    priority[finalists] = -np.inf
    return trials.iloc[np.sort(priority.argpartition(MOST_TRIALS)[:MOST_TRIALS])]
