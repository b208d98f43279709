"""Searching with Optuna. Trials are asked for in batches, which share stages like a small grid.

A batch is asked for while the one before it runs. The sampler still sees the same results in the same order,
whatever ran them, so a seed fixes the trials. A resumed search replays them, and finds their results stored.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import optuna
from optuna.samplers import RandomSampler, TPESampler
from optuna.trial import Trial, TrialState

from sweep.engine.racing import Race
from sweep.engine.scheduler import Scheduler
from sweep.engine.scores import Scores
from sweep.spec.experiment import Experiment, Search
from sweep.spec.settings import Settings, is_among
from sweep.spec.spaces import Axis, Range
from wsd_core.arrays import Floats
from wsd_core.stages import Setting, Value

BATCH = 10
CANDIDATES, BEST_SHARE = 3, 0.04
"""Optuna has 24 candidates a trial, and a tenth for the best trials. A batch of such trials would crowd one spot."""
MOST_OBSERVATIONS = 300
"""Of the worse trials, whose density an evenly thinned sample shows just as well."""


class BatchedTpe(TPESampler):
    """TPE that fits its estimators once for a batch. Each trial is still the best of its own candidates."""

    def __init__(self, seed: int, n_objectives: int) -> None:
        super().__init__(seed=seed, n_ei_candidates=CANDIDATES * BATCH)
        if n_objectives == 1:
            self._gamma = lambda n_trials: min(math.ceil(BEST_SHARE * n_trials), 25)
        self._drawn: dict[tuple[str, ...], list[dict[str, float]]] = {}

    def after_trial(self, *arguments: Any) -> None:
        self._drawn.clear()

    def _sample(self, study: Any, trial: Any, search_space: dict[str, Any]) -> dict[str, Any]:
        if not self._drawn.get(names := tuple(search_space)):
            super()._sample(study, trial, search_space)
        return {name: search_space[name].to_external_repr(value) for name, value in self._drawn[names].pop().items()}

    def _compute_acquisition_func(self, samples: dict[str, Floats], *estimators: Any) -> Floats:
        worth = super()._compute_acquisition_func(samples, *estimators)
        best = worth.reshape(BATCH, CANDIDATES).argmax(axis=1) + np.arange(BATCH) * CANDIDATES
        self._drawn[tuple(samples)] = [{name: drawn[row].item() for name, drawn in samples.items()} for row in best]
        return worth

    def _build_parzen_estimator(self, study: Any, search_space: Any, trials: list[Any], handle_below: bool) -> Any:
        if not handle_below and len(trials) > MOST_OBSERVATIONS:
            older, recent = trials[: -2 * BATCH], trials[-2 * BATCH :]
            trials = older[:: len(older) // MOST_OBSERVATIONS + 1] + recent
        return super()._build_parzen_estimator(study, search_space, trials, handle_below)


def run_search(
    experiment: Experiment, search: Search, scheduler: Scheduler, report: Callable[[Scores], object]
) -> Scores:
    """`report` is given the scores of each batch."""
    seed = experiment.rules.seed
    sampler = BatchedTpe(seed, len(experiment.objectives)) if search.sampler == "tpe" else RandomSampler(seed)
    directions: list[Any] = ["minimize" if measure.minimised else "maximize" for measure in experiment.objectives]
    race = Race(experiment, scheduler) if experiment.race else None
    tried, batches = list[Setting](), list[Scores]()
    running = deque[tuple[list[Trial], Settings, list[int], Callable[[], Scores]]]()
    found: dict[int, Scores | None] = {}
    with _quiet():
        study = optuna.create_study(sampler=sampler, directions=directions)
        while running or len(tried) < search.trials:
            # A race needs the last batch's winner before it can start the next.
            while len(tried) < search.trials and len(running) < (1 if race else 2):
                trials = [study.ask() for _ in range(min(BATCH, search.trials - len(tried)))]
                tried += (asked := [_draw(experiment, trial) for trial in trials])
                settings = Settings.of(asked)
                new = {key: row for row, key in enumerate(settings.keys().tolist()) if key not in found}
                found |= dict.fromkeys(new)
                running.append((trials, settings, list(new), _start(scheduler, race, settings, list(new.values()))))
            trials, settings, keys, finish = running.popleft()
            scores = finish() if keys else None
            found |= {key: scores and scores.take([row]) for row, key in enumerate(keys)}
            batches.append(Scores.joined([one for key in settings.keys().tolist() if (one := found[key])], settings))
            _tell(study, experiment, trials, batches[-1])
            report(batches[-1])
    return Scores.joined(batches, Settings.of(tried))


def _start(scheduler: Scheduler, race: Race | None, settings: Settings, rows: list[int]) -> Callable[[], Scores]:
    new = settings.take(np.array(rows, dtype=int))
    if race or not rows:
        return partial(race.run if race else scheduler.score, new)
    return partial(scheduler.finish, scheduler.request(scheduler.sheet(new)))


def _draw(experiment: Experiment, trial: Trial) -> Setting:
    """A parameter whose condition does not hold keeps its default."""
    axes, conditions = experiment.spaces[0]
    drawn = {name: _suggest(trial, name, axis) for name, axis in axes.items() if name not in conditions}
    for name, condition in conditions.items():
        if all(other in drawn and is_among(drawn[other], values) for other, values in condition.items()):
            drawn[name] = _suggest(trial, name, axes[name])
    return experiment.default | drawn


def _suggest(trial: Trial, name: str, axis: Axis) -> Value:
    if not isinstance(axis, Range):
        # By its place, since Optuna takes no tuples.
        return axis[trial.suggest_categorical(name, range(len(axis))) if len(axis) > 1 else 0]
    if isinstance(axis.low, int):
        return trial.suggest_int(name, axis.low, int(axis.high), step=int(axis.step or 1), log=axis.log)
    drawn = trial.suggest_float(name, axis.low, axis.high, step=axis.step, log=axis.log)
    return axis.on_step(round((drawn - axis.low) / axis.step)) if axis.step else drawn


def _tell(study: optuna.Study, experiment: Experiment, trials: list[Trial], scores: Scores) -> None:
    values = np.column_stack([scores.pooled(measure.name) for measure in experiment.objectives]).tolist()
    for row, (trial, is_dropped) in enumerate(zip(trials, scores.dropped, strict=True)):
        if is_dropped:
            # TPE ranks these after all complete trials, by how far each got.
            reached = scores.take([row]).on_words(np.flatnonzero(~np.isnan(scores.cells["correct"][:, row])))
            trial.report(reached.pooled(experiment.objectives[0].name)[0], len(reached.words))
            study.tell(trial, state=TrialState.PRUNED)
        elif np.isnan(values[row]).any():
            study.tell(trial, state=TrialState.FAIL)
        else:
            study.tell(trial, values[row])


@contextmanager
def _quiet() -> Iterator[None]:
    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(before)
