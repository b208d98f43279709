"""How a few chosen settings fare on each instance, for paired tests."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sweep.engine.scheduler import Scheduler
from sweep.engine.tasks import Executor
from sweep.reports.comparison import DIFFERENCE
from sweep.spec.settings import Settings
from sweep.store.predictions import mean_earned
from wsd_core.arrays import Floats
from wsd_core.corpus.contexts import Word
from wsd_core.errors import WsdError
from wsd_core.evaluation.significance import paired_bootstrap
from wsd_core.stages import Setting, System


class Outcome(NamedTuple):
    """One setting on one corpus."""

    correct: list[Floats]
    """By word, then test instance."""
    hubs: float

    @property
    def precision(self) -> float:
        """HyperLex answers every instance."""
        return float(np.hstack(self.correct).mean())


def outcomes(
    system: System, words: Sequence[Word], settings: Mapping[str, Setting], executor: Executor
) -> dict[str, Outcome]:
    scores, verdicts = Scheduler(system, words, executor).examine(Settings.of(list(settings.values())))
    if scores.errors:
        raise WsdError(f"{system.name} failed on {scores.errors[0]}")
    return {
        name: Outcome([mean_earned(by_seed)[0] for by_seed in by_word], float(hubs))
        for name, by_word, hubs in zip(settings, verdicts, scores.pooled("hubs"), strict=True)
    }


def change(correct: Sequence[Floats], baseline: Sequence[Floats]) -> dict[str, float]:
    ones = np.ones(sum(map(len, correct)))
    difference = paired_bootstrap((np.hstack(correct), ones), (np.hstack(baseline), ones), seed=0)
    return dict(zip(DIFFERENCE, difference, strict=True))
