"""A folder of runs, as one Optuna storage with a study for each."""

import itertools
import json
import logging
import threading
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from optuna.storages import InMemoryStorage
from optuna.storages.journal import BaseJournalBackend, JournalStorage
from optuna.storages.journal._storage import JournalOperation
from optuna.study import StudyDirection
from optuna.study._frozen import FrozenStudy
from optuna.trial import FrozenTrial, TrialState

from sweep.store.folder import STUDY

log = logging.getLogger(__name__)

DEEPEST = 3
"""How many folders down a run is looked for."""
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AssertionError)

# The dashboard library caches by study id, for the whole process.
_study_ids = itertools.count()


class FollowedJournal(BaseJournalBackend):
    """A journal that a run may be appending to, up to its last whole line. Optuna's own reader opens it for writing.

    Trials are read only once they are asked for.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._first_line = path, _first_line(path)
        self._position, self._wants_trials = 0, False
        self._storage = JournalStorage(self)

    def is_replaced(self) -> bool:
        return _first_line(self._path) != self._first_line

    def study(self) -> FrozenStudy:
        return self._storage.get_all_studies()[0]

    def trials(self) -> list[FrozenTrial]:
        self._wants_trials = True
        return self._storage.get_all_trials(0, deepcopy=False)

    def is_continued_by(self, other: FollowedJournal) -> bool:
        """Whether `other` begins with all the trials that have been read from this one."""
        if not self._wants_trials:
            return True
        ours, theirs = ([(trial.params, trial.values) for trial in one.trials()] for one in (self, other))
        return ours == theirs[: len(ours)]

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
        self._runs: dict[int, tuple[str, FollowedJournal]] = {}
        self._reported: set[str] = set()
        self._scanning = threading.Lock()

    def get_all_studies(self) -> list[FrozenStudy]:
        """The dashboard begins each refresh with this, so here we look for new and replaced journals."""
        with self._scanning:
            known = {name: (study_id, journal) for study_id, (name, journal) in self._runs.items()}
            runs, studies = {}, []
            for name, path in sorted(self._journals()):
                try:
                    study_id, journal = _follow(path, known.get(name))
                    study = journal.study()
                except UNREADABLE as error:
                    self._report(path, error)
                    continue
                study._study_id, study.study_name = study_id, name
                runs[study_id] = name, journal
                studies.append(study)
            self._runs = runs
        return studies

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
        return {name: study_id for study_id, (name, _) in self._runs.items()}[study_name]

    def get_study_name_from_id(self, study_id: int) -> str:
        return self._runs[study_id][0]

    def get_study_directions(self, study_id: int) -> list[StudyDirection]:
        return self._runs[study_id][1].study().directions

    def get_study_user_attrs(self, study_id: int) -> dict[str, Any]:
        return self._runs[study_id][1].study().user_attrs

    def get_study_system_attrs(self, study_id: int) -> dict[str, Any]:
        return self._runs[study_id][1].study().system_attrs

    def get_all_trials(
        self, study_id: int, deepcopy: bool = True, states: Container[TrialState] | None = None
    ) -> list[FrozenTrial]:
        """Never copies: the dashboard changes no trial."""
        return [trial for trial in self._runs[study_id][1].trials() if states is None or trial.state in states]

    def get_best_trial(self, study_id: int) -> FrozenTrial:
        """Of equals, the one that the run tuned."""
        sign = 1 if self.get_study_directions(study_id)[0] == StudyDirection.MINIMIZE else -1
        return min(
            self.get_all_trials(study_id, states=[TrialState.COMPLETE]),
            key=lambda trial: (trial.user_attrs.get("role") != "tuned", sign * trial.values[0]),
        )


def _follow(path: Path, known: tuple[int, FollowedJournal] | None) -> tuple[int, FollowedJournal]:
    if known and not known[1].is_replaced():
        return known
    journal = FollowedJournal(path)
    # An open page asks only for trials after those that it has, so other trials need another id.
    return known[0] if known and known[1].is_continued_by(journal) else next(_study_ids), journal
