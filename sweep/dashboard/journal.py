"""Following a run's journal while the run appends to it. Optuna's own reader opens it for writing."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from optuna.storages.journal import BaseJournalBackend, JournalStorage
from optuna.study._frozen import FrozenStudy
from optuna.trial import FrozenTrial

from sweep.store.study import CREATE_TRIAL


class FollowedJournal(BaseJournalBackend):
    """One journal file, up to its last whole line. Trials are read only once they are asked for."""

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
                if record["op_code"] == CREATE_TRIAL and not self._wants_trials:
                    return
                yield record
                self._position += len(line)

    def append_logs(self, logs: list[dict[str, Any]]) -> None:
        raise PermissionError(f"The dashboard only reads {self._path}.")


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline()
