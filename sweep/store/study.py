"""A run as an Optuna study, in a journal file that the stock dashboard opens. The Parquet tables are the record.

The journal's lines are written here, a column at a time. Through Optuna, importing it and adding the trials one
by one would take longer than a grid's scoring. The tests read them back with Optuna.
"""

import json
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from sweep.spec.experiment import Experiment, Search
from sweep.spec.objectives import cost, is_minimised
from sweep.spec.spaces import Axis, Range
from wsd_core.files import replacing

if TYPE_CHECKING:
    from optuna.distributions import BaseDistribution

MOST_TRIALS = 10_000
"""The dashboard's plots stop being usable beyond this."""
BEST_TRIALS = 2_000

# Optuna's numbers for the journal's operations, a trial's states and an objective's directions.
CREATE_STUDY, SET_USER_ATTRIBUTE, SET_SYSTEM_ATTRIBUTE, CREATE_TRIAL = 0, 2, 3, 4
COMPLETE, FAIL = 1, 3
DIRECTIONS = {"minimize": 1, "maximize": 2}

_json = json.JSONEncoder(separators=(",", ":")).encode


def distributions(experiment: Experiment) -> dict[str, BaseDistribution]:
    from optuna.distributions import json_to_distribution

    return {name: json_to_distribution(_json(described)) for name, described in _space(experiment).items()}


def _space(experiment: Experiment) -> dict[str, dict[str, Any]]:
    is_search = isinstance(experiment.settings, Search)
    return {name: _distribution(axis, is_search) for name, axis in experiment.axes.items()}


def _distribution(axis: Axis, is_search: bool) -> dict[str, Any]:
    if not isinstance(axis, Range):
        if is_search or isinstance(axis[0], bool | str):
            return {"type": "categorical", "choices": axis}
        # A grid's numbers are plotted as numbers.
        axis = Range(min(axis), max(axis))  # type: ignore[arg-type]
    kind = int if isinstance(axis.low, int) else float
    step = {"step": kind(axis.step)} if is_search and axis.step else {}
    return {"type": kind.__name__, "low": axis.low, "high": kind(axis.high), "log": axis.log, **step}


def directions(experiment: Experiment) -> list[Literal["minimize", "maximize"]]:
    return ["minimize" if is_minimised(name) else "maximize" for name in experiment.objectives.names]


@contextmanager
def quiet_optuna() -> Iterator[None]:
    import optuna

    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(before)


class Journal:
    """Always begun anew, so that a torn line left by a killed run is never appended to."""

    def __init__(self, path: Path, experiment: Experiment, about: Mapping[str, Any]) -> None:
        self._path, self._objectives, self._space = path, experiment.objectives.names, _space(experiment)
        # The id makes each journal's first line its own, which is how the dashboard tells them apart.
        self._writer = uuid.uuid4().hex[:12]
        ways = [DIRECTIONS[direction] for direction in directions(experiment)]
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
            about[label] = f"trial {trial}, test {experiment.objectives.main} {score:.1%}"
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
    ranked = cost(experiment.objectives.main, trials.score.to_numpy()).argsort(kind="stable")
    priority[ranked[:BEST_TRIALS]] -= 2
    priority[trials.get("pareto", [])] -= 1
    priority[finalists] = -np.inf
    return trials.iloc[np.sort(priority.argpartition(MOST_TRIALS)[:MOST_TRIALS])]
