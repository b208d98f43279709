"""What run.json says: all that produced a run's results."""

import platform
import time
from datetime import UTC, datetime
from typing import Any

from sweep.spec.corpora import TestedCorpus
from sweep.spec.experiment import Experiment
from sweep.spec.provenance import DISTRIBUTION, LIBRARIES, core_digest, git_commit, versions
from sweep.spec.user_code import code_digest
from sweep.store.folder import FORMAT_VERSION
from wsd_core.cache import digest
from wsd_core.evaluation.measures import columns_of


class Record:
    def __init__(self, experiment: Experiment, tune: TestedCorpus, test: TestedCorpus | None, started: float) -> None:
        self.experiment, self.tune, self.test = experiment, tune, test
        self._started = self._lap_started = started
        self._seconds: dict[str, float] = {}
        self._data = {"tune": tune.described(), "test": test and test.described()}
        self._libraries = versions((*LIBRARIES, *experiment.system.libraries))
        self._code = digest(core_digest(), code_digest(experiment.system))

        tuning = self._data["tune"]["checksum"], tune.analyser  # type: ignore[index]
        self.basis = digest(tuning, self._code, self._libraries, columns_of(experiment.objectives))
        """Equal for runs that can reuse each other's results per word."""
        self.identity = digest(self.basis, self._data, experiment.described(), experiment.seed)
        """Equal for runs that would write the same tables."""

    def lap(self, phase: str) -> None:
        now = time.perf_counter()
        self._seconds[phase], self._lap_started = round(now - self._lap_started, 3), now

    def signature(self, n_settings: int) -> str:
        corpora = [f"{role}:{data['name']}@{data['checksum'][:8]}" for role, data in self._data.items() if data]
        return "|".join(
            [
                f"system:{self.experiment.system.name}@{self._code[:8]}",
                f"settings:{n_settings}",
                f"objective:{self.experiment.objectives[0].name}",
                *corpora,
                f"analyser:{self.tune.analyser}",
                f"seed:{self.experiment.seed}",
                f"version:{versions([DISTRIBUTION])[DISTRIBUTION]}",
            ]
        )

    def info(self, n_settings: int, **outcome: Any) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "signature": self.signature(n_settings),
            "experiment": self.experiment.described(),
            "system": self.experiment.system.name,
            "parameters": list(self.experiment.axes),
            "settings": n_settings,
            **outcome,
            "data": self._data,
            "seed": self.experiment.seed,
            "identity": self.identity,
            "code": self._code,
            "git_commit": git_commit(),
            "versions": {
                "python": platform.python_version(),
                **versions((DISTRIBUTION, "ray", "optuna")),
                **self._libraries,
            },
            "finished": datetime.now(UTC).isoformat(timespec="microseconds"),
            "timings": self._seconds | {"total": round(time.perf_counter() - self._started, 3)},
        }
