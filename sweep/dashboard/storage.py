"""A folder of runs, as one Optuna storage with a study for each."""

import json
import logging
import threading
import zlib
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from optuna.storages import InMemoryStorage
from optuna.storages.journal import BaseJournalBackend, JournalStorage
from optuna.storages.journal._storage import JournalOperation
from optuna.study import StudyDirection
from optuna.study._frozen import FrozenStudy
from optuna.trial import FrozenTrial, TrialState

from sweep.reports.importance import variance_shares
from sweep.reports.trials import Trials
from sweep.store.folder import INFO, STUDY, open_run

log = logging.getLogger(__name__)

DEEPEST = 3
"""How many folders down a run is looked for."""
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AssertionError)


class FollowedRun(BaseJournalBackend):
    """A run that may be appending to its journal, which is read up to its last whole line.

    Optuna's own reader opens the file for writing. Trials are read only once they are asked for.
    """

    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name, self._first_line = path, name, _first_line(path)
        self._position, self._wants_trials = 0, False
        self._storage = JournalStorage(self)

    def is_replaced(self) -> bool:
        return _first_line(self._path) != self._first_line

    def is_finished(self) -> bool:
        return self._path.with_name(INFO).exists()

    def study(self) -> FrozenStudy:
        """Its id is that of this experiment in this folder, so a saved link shows the same run or none."""
        study = self._storage.get_all_studies()[0]
        identity = study.user_attrs.get("identity") or study.user_attrs.get("signature")
        study._study_id = zlib.crc32(bytes(self._path) + str(identity).encode())
        study.study_name = self._name if self.is_finished() else f"{self._name} (unfinished)"
        return study

    def trials(self) -> list[FrozenTrial]:
        self._wants_trials = True
        return self._storage.get_all_trials(0, deepcopy=False)

    def importances(self) -> list[pd.Series[float]]:
        """Per objective. A finished run's come from its tables, which hold what a large or raced study leaves out."""
        complete = [trial for trial in self.trials() if trial.state == TrialState.COMPLETE]
        if not complete:
            return []
        if self.is_finished():
            tried = Trials(open_run(self._path.parent))
            return [tried.shares(measure) for measure in (tried.objective, tried.second_objective) if measure]
        settings = pd.DataFrame([trial.params for trial in complete])
        values = np.array([trial.values for trial in complete])
        return [variance_shares(settings, scores, is_search=True) for scores in values.T]

    def read_logs(self, log_number_from: int) -> Iterator[dict[str, Any]]:
        try:
            file = self._path.open("rb")
        except FileNotFoundError:
            return
        with file:
            if file.readline() != self._first_line:
                return
            file.seek(self._position)
            for line in file:
                if not line.endswith(b"\n"):
                    return
                record = json.loads(line)
                if record["op_code"] == JournalOperation.CREATE_TRIAL and not self._wants_trials:
                    return
                yield record
                self._position += len(line)

    def append_logs(self, logs: list[dict[str, Any]]) -> None:
        raise PermissionError(f"The dashboard only reads {self._path}.")


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline()


class RunsStorage(InMemoryStorage):
    """Answers what the dashboard asks of a storage. Its base stays empty, and only fills in the interface."""

    def __init__(self, root: Path) -> None:
        super().__init__()
        self._root = root.resolve()
        self._by_path: dict[Path, FollowedRun] = {}
        self._runs: dict[int, FollowedRun] = {}
        self._reported: set[str] = set()
        self._scanning = threading.Lock()

    def get_all_studies(self) -> list[FrozenStudy]:
        """The dashboard begins each refresh with this, so here we look for new and replaced journals."""
        with self._scanning:
            by_path, studies = {}, []
            for name, path in sorted(self._journals()):
                try:
                    run = self._by_path.get(path)
                    if run is None or run.is_replaced():
                        run = FollowedRun(path, name)
                    studies.append(run.study())
                    by_path[path] = run
                except UNREADABLE as error:
                    self._report(path, error)
            self._by_path = by_path
            self._runs = {study._study_id: run for study, run in zip(studies, by_path.values(), strict=True)}
        return studies

    def find(self, study_id: int) -> FollowedRun | None:
        self.get_all_studies()
        return self._runs.get(study_id)

    def _journals(self) -> Iterator[tuple[str, Path]]:
        for depth in range(DEEPEST + 1):
            for path in self._root.glob("*/" * depth + STUDY):
                folders = path.relative_to(self._root).parent.parts
                if "archive" not in folders[:-1]:
                    yield "/".join(folders) or self._root.name, path

    def _report(self, path: Path, error: Exception) -> None:
        message = f"Cannot read {path} ({error}). Delete it and run its sweep again, which rebuilds it."
        if message not in self._reported:
            self._reported.add(message)
            log.warning("%s", message)

    def get_study_id_from_name(self, study_name: str) -> int:
        return {self.get_study_name_from_id(study_id): study_id for study_id in self._runs}[study_name]

    def get_study_name_from_id(self, study_id: int) -> str:
        return self._runs[study_id].study().study_name

    def get_study_directions(self, study_id: int) -> list[StudyDirection]:
        return self._runs[study_id].study().directions

    def get_study_user_attrs(self, study_id: int) -> dict[str, Any]:
        return self._runs[study_id].study().user_attrs

    def get_study_system_attrs(self, study_id: int) -> dict[str, Any]:
        return self._runs[study_id].study().system_attrs

    def get_all_trials(
        self, study_id: int, deepcopy: bool = True, states: Container[TrialState] | None = None
    ) -> list[FrozenTrial]:
        """Never copies: the dashboard changes no trial."""
        return [trial for trial in self._runs[study_id].trials() if states is None or trial.state in states]

    def get_best_trial(self, study_id: int) -> FrozenTrial:
        """Of equals, the one that the run tuned."""
        sign = 1 if self.get_study_directions(study_id)[0] == StudyDirection.MINIMIZE else -1
        return min(
            self.get_all_trials(study_id, states=[TrialState.COMPLETE]),
            key=lambda trial: (trial.user_attrs.get("role") != "tuned", sign * trial.values[0]),
        )
