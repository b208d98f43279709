"""A run's identity, and what run.json says: all that produced its results."""

import itertools
import platform
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sweep.engine.plan import parameter_names
from sweep.spec.corpora import Reading, ScoredCorpus
from sweep.spec.experiment import Experiment
from sweep.spec.objectives import is_built_in
from sweep.spec.provenance import DISTRIBUTION, LIBRARIES, core_digest, git_commit, versions
from sweep.spec.spaces import Range
from sweep.spec.user_code import code_digest, named_files
from sweep.store.folder import FORMAT_VERSION
from wsd_core.cache import digest
from wsd_core.evaluation.measures import columns_of


class Record:
    def __init__(
        self,
        experiment: Experiment,
        reading: Reading,
        tune: ScoredCorpus,
        tests: Sequence[ScoredCorpus],
        started: float,
    ) -> None:
        self.experiment, self.tune, self.tests, self._reading = experiment, tune, tests, reading
        self._started = self._lap_started = started
        self._seconds: dict[str, float] = {}
        self._tune, self._tests = tune.described(), [self._described(corpus) for corpus in tests]
        self._libraries = versions((*LIBRARIES, *experiment.system.libraries))
        own = [measure for measure in experiment.objectives if not is_built_in(measure)]
        self._code = digest(core_digest(), code_digest([experiment.system, own]))
        self.has_users_code = bool(own) or not experiment.system.is_built_in
        self.named_files = named_files([experiment.system, own, experiment.axes]) if self.has_users_code else set()
        self._provenance = self._provenances()
        self.facts = {
            "the tuning data": digest(self._tune["checksum"], tune.analyser),
            "the code": self._code,
            "a library's version": digest(self._libraries),
            "the objective": digest(columns_of(experiment.objectives)),
            "min_contexts": str(experiment.rules.min_contexts),
            "the seed": str(experiment.rules.seed if self.has_users_code else None),
            **{f"the model for {asked}": digest(found) for asked, found in self._provenance.items()},
        }
        """Runs that agree on those that they both have can reuse each other's results per word."""
        self.identity = digest(self.facts, self._tune, self._tests, experiment.described(), experiment.rules.seed)
        """Equal for runs that would write the same tables."""

    def shared_words(self, corpus: ScoredCorpus) -> dict[int, int]:
        """Those of a test corpus on which a setting was chosen. With one setting, there is no choice."""
        return corpus.shared_with(self.tune) if self.experiment.size > 1 else {}

    def _described(self, corpus: ScoredCorpus) -> dict[str, Any]:
        is_shared = bool(self.shared_words(corpus))
        protocol = "cross-validated" if len(self.tune.words) > 1 else "not held out"
        measure = corpus.measure_for(self.experiment.objectives[0])
        return corpus.described() | {"measure": measure.name, "protocol": protocol if is_shared else "held out"}

    def _provenances(self) -> dict[str, dict[str, str]]:
        """What the system says that it depends on, for each language and each way to run its leading stages."""
        system, axes = self.experiment.system, self.experiment.axes
        if system.provenance is None:
            return {}
        leading = parameter_names([stage for stage in system.stages if stage.scope == "corpus"])
        listed = {name: axes[name] for name in leading if name in axes and not isinstance(axes[name], Range)}
        settings = [dict(zip(listed, values, strict=True)) for values in itertools.product(*listed.values())]
        return {
            f"{language} and {setting}": dict(system.provenance(system.setting(setting), language))
            for language in sorted({corpus.language for corpus in (self.tune, *self.tests)})
            for setting in settings
        }

    def lap(self, phase: str) -> None:
        now = time.perf_counter()
        self._seconds[phase], self._lap_started = round(now - self._lap_started, 3), now

    @property
    def signature(self) -> str:
        corpora = [("tune", self._tune), *(("test", data) for data in self._tests)]
        return "|".join(
            [
                f"system:{self.experiment.system.name}@{self._code[:8]}",
                f"settings:{self.experiment.size}",
                f"objective:{self.experiment.objectives[0].name}",
                *(f"{role}:{data['name']}@{data['checksum'][:8]}" for role, data in corpora),
                f"analyser:{self.tune.analyser}",
                f"seed:{self.experiment.rules.seed}",
                f"version:{versions([DISTRIBUTION])[DISTRIBUTION]}",
            ]
        )

    def info(self, **outcome: Any) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "signature": self.signature,
            "experiment": self.experiment.described(),
            "system": self.experiment.system.name,
            "settings": self.experiment.size,
            **outcome,
            "data": {"tune": self._tune, "test": self._tests},
            "reading": self._reading.described(),
            "language": self.tune.language,
            "seed": self.experiment.rules.seed,
            "identity": self.identity,
            "code": self._code,
            "provenance": list({digest(found): found for found in self._provenance.values()}.values()),
            "git_commit": git_commit(),
            "versions": {
                "python": platform.python_version(),
                **versions((DISTRIBUTION, "ray", "optuna")),
                **self._libraries,
            },
            "finished": datetime.now(UTC).isoformat(timespec="microseconds"),
            "timings": self._seconds | {"total": round(time.perf_counter() - self._started, 3)},
        }
