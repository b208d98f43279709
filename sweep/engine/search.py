"""Searching with Optuna. Trials are asked for in batches, which share stages like a small grid.

The sampler sees the same results in the same order whatever ran them, so a seed fixes the trials. A resumed
search replays them from the start, and finds their results stored.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import optuna
from optuna.samplers import RandomSampler, TPESampler
from optuna.trial import TrialState

from sweep.engine.scheduler import Scheduler
from sweep.engine.scores import Scores
from sweep.spec.experiment import Experiment, Search
from sweep.spec.settings import Settings
from sweep.store.study import Journal, directions, distributions, quiet_optuna
from sweep.store.tables import trials_table
from wsd_core.stages import Setting

BATCH = 10


def run_search(
    experiment: Experiment, search: Search, scheduler: Scheduler, study_file: Path, advance: Callable[[int], object]
) -> Scores:
    sampler = TPESampler if search.sampler == "tpe" else RandomSampler
    space, journal = distributions(experiment), Journal(study_file, experiment, {"settings": search.trials})
    tried: list[Setting] = []
    batches: list[Scores] = []
    with quiet_optuna():
        study = optuna.create_study(sampler=sampler(seed=experiment.seed), directions=directions(experiment))
        while len(tried) < search.trials:
            trials = [study.ask(space) for _ in range(min(BATCH, search.trials - len(tried)))]
            asked = [{name: _tidy(trial.params[name]) for name in space} for trial in trials]
            settings = Settings.of(asked)
            _, firsts, repeats = np.unique(settings.keys(), return_index=True, return_inverse=True)
            batches.append(scheduler.score(settings.take(firsts)).take(repeats))
            advance(len(trials))

            table = trials_table(experiment, "", batches[-1])
            values = table[experiment.objectives.names].to_numpy().tolist()
            for trial, value, error in zip(trials, values, batches[-1].error, strict=True):
                study.tell(trial, state=TrialState.FAIL) if error >= 0 else study.tell(trial, value)
            journal.add(table.assign(trial=table.trial + len(tried)))
            tried += asked
    return Scores.joined(batches, Settings.of(tried))


def _tidy(value: bool | int | float | str) -> bool | int | float | str:
    """Optuna's steps land beside their marks, at 0.30000000000000004."""
    return float(f"{value:.15g}") if isinstance(value, float) else value
