"""Choosing the finalists on the tuning corpus, and running them and the baselines on the test corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sweep.engine.scheduler import Scheduler
from sweep.engine.scores import Scores
from sweep.engine.tasks import Executor
from sweep.spec.experiment import Experiment
from sweep.spec.objectives import cost
from sweep.spec.settings import Settings
from wsd_core.corpus.contexts import Word
from wsd_core.evaluation.judge import Verdicts
from wsd_core.evaluation.measures import Measure
from wsd_core.stages import Setting
from wsd_core.systems.baselines import MFS

N_FINALISTS = 10


class Entry(NamedTuple):
    """A baseline or finalist, with its scores as those of a single setting."""

    role: str
    trial: int | None
    setting: Setting
    tune: Scores
    test: Scores | None = None
    verdicts: Sequence[Sequence[Verdicts]] = ()
    """By test word, then seed."""


def finalists(scores: Scores, objective: Measure) -> list[int]:
    """The best settings that differ in their results per word. Ties go to the smallest parameter tuple."""
    ranking = np.lexsort(
        [*reversed(list(scores.settings.codes.values())), cost(objective, scores.pooled(objective.name))]
    )
    results = [scores.cells[name] for name in ("correct", "attempted", *objective.columns)]
    chosen: dict[bytes, int] = {}
    for trial in ranking[scores.error[ranking] < 0]:
        chosen.setdefault(b"".join(cells[:, trial].round(9).tobytes() for cells in results), int(trial))
        if len(chosen) == N_FINALISTS:
            break
    return list(chosen.values())


def select(
    experiment: Experiment, tuner: Scheduler, scores: Scores, test: Sequence[Word] | None, executor: Executor
) -> list[Entry]:
    """The rows of the selection: `mfs`, `default`, `tuned`, and the other finalists."""
    system, measures = experiment.system, experiment.objectives
    default = {name: system.parameters[name].default for name in experiment.axes}
    defaults = Settings.of([default])
    as_trial = (scores.settings.keys() == defaults.keys()[0]).nonzero()[0]
    entries = [Entry("default", int(as_trial[0]) if len(as_trial) else None, default, tuner.score(defaults))]
    for place, trial in enumerate(finalists(scores, experiment.objectives[0])):
        role = "finalist" if place else "tuned"
        entries.append(Entry(role, trial, scores.settings.setting(trial), scores.take(np.array([trial]))))

    no_parameters = Settings.of([{}])
    own = [measure for measure in measures if measure.needs != "nothing"]
    mfs = [Entry("mfs", None, {}, Scheduler(MFS, tuner.words, executor, own).score(no_parameters))]
    if test is None:
        return mfs + entries
    tester = Scheduler(system, test, executor, measures, experiment.seeds)
    return _tested(mfs, Scheduler(MFS, test, executor, own)) + _tested(entries, tester)


def _tested(entries: list[Entry], scheduler: Scheduler) -> list[Entry]:
    scores, verdicts = scheduler.examine(Settings.of([entry.setting for entry in entries]))
    return [
        entry._replace(test=scores.take(np.array([row])), verdicts=verdicts[row]) for row, entry in enumerate(entries)
    ]
