"""Searching with Optuna. Trials are asked for in batches, which share stages like a small grid.

The sampler sees the same results in the same order whatever ran them, so a seed fixes the trials. A resumed
search replays them from the start, and finds their results stored.
"""

import json
from collections.abc import Callable
from contextlib import ExitStack

import numpy as np
import optuna
from optuna.distributions import json_to_distribution
from optuna.samplers import RandomSampler, TPESampler
from optuna.trial import TrialState

from sweep.engine.scheduler import Scheduler
from sweep.engine.scores import Scores
from sweep.spec.experiment import Experiment, Search
from sweep.spec.settings import Settings
from sweep.spec.spaces import distribution
from wsd_core.stages import Setting

BATCH = 10


def run_search(
    experiment: Experiment, search: Search, scheduler: Scheduler, report: Callable[[Scores], object]
) -> Scores:
    """`report` is given the scores of each batch."""
    sampler = TPESampler if search.sampler == "tpe" else RandomSampler
    space = {name: json_to_distribution(json.dumps(distribution(axis, True))) for name, axis in experiment.axes.items()}
    directions = ["minimize" if measure.minimised else "maximize" for measure in experiment.objectives]
    tried: list[Setting] = []
    batches: list[Scores] = []
    with ExitStack() as stack:
        stack.callback(optuna.logging.set_verbosity, optuna.logging.get_verbosity())
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study(sampler=sampler(seed=experiment.seed), directions=directions)
        while len(tried) < search.trials:
            trials = [study.ask(space) for _ in range(min(BATCH, search.trials - len(tried)))]
            asked = [{name: _tidy(trial.params[name]) for name in space} for trial in trials]
            settings = Settings.of(asked)
            _, firsts, repeats = np.unique(settings.keys(), return_index=True, return_inverse=True)
            batches.append(scores := scheduler.score(settings.take(firsts)).take(repeats))
            values = np.column_stack([scores.pooled(measure.name) for measure in experiment.objectives]).tolist()
            for trial, value, error in zip(trials, values, scores.error, strict=True):
                study.tell(trial, state=TrialState.FAIL) if error >= 0 else study.tell(trial, value)
            report(scores)
            tried += asked
    return Scores.joined(batches, Settings.of(tried))


def _tidy(value: bool | int | float | str) -> bool | int | float | str:
    """Optuna's steps land beside their marks, at 0.30000000000000004."""
    return float(f"{value:.15g}") if isinstance(value, float) else value
