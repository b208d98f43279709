"""Choosing the finalists on the tuning corpus, and running them and the baselines on the test corpora."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sweep.engine.scheduler import Scheduler
from sweep.engine.scores import Scores
from sweep.engine.tasks import Executor
from sweep.spec.corpora import ScoredCorpus
from sweep.spec.experiment import Experiment
from sweep.spec.objectives import cost
from sweep.spec.settings import Settings
from wsd_core.arrays import Ints
from wsd_core.evaluation.judge import Verdicts
from wsd_core.evaluation.measures import Measure
from wsd_core.stages import Setting, System
from wsd_core.systems.baselines import MFS, ONE_CLUSTER, RANDOM

N_FINALISTS = 10
FOLDS = 10


class Entry(NamedTuple):
    """A baseline or finalist, with its scores as those of a single setting."""

    role: str
    trial: int | None
    setting: Setting | None
    """None for a baseline."""
    tune: Scores
    corpus: ScoredCorpus | None = None
    test: Scores | None = None
    verdicts: Sequence[Sequence[Verdicts]] = ()
    """By test word, then seed."""


def baselines(measures: Sequence[Measure]) -> list[System]:
    """V-measure rewards many clusters and B-cubed one, so a clustering score has both beside it."""
    return [MFS, ONE_CLUSTER, RANDOM] if any(measure.needs == "clusters" for measure in measures) else [MFS]


def run_baselines(
    experiment: Experiment, tuning: ScoredCorpus, tests: Mapping[ScoredCorpus, Sequence[Measure]], executor: Executor
) -> list[Entry]:
    """Their rows for each test corpus, given with its measures. With no test corpus, their rows on `tuning`."""

    def scheduler(system: System, corpus: ScoredCorpus, measures: Sequence[Measure]) -> Scheduler:
        return Scheduler(system, corpus.words, executor, [one for one in measures if one.needs != "nothing"])

    entries = []
    for system in baselines(
        [*experiment.objectives, *(corpus.measure_for(experiment.objectives[0]) for corpus in tests)]
    ):
        defaults = system.setting({})
        entry = Entry(
            system.name, None, None, scheduler(system, tuning, experiment.objectives).score(Settings.of([defaults]))
        )
        tested = [
            run_on_test([entry], defaults, corpus, scheduler(system, corpus, tests[corpus]))[0] for corpus in tests
        ]
        entries += tested or [entry]
    return entries


def ranking(scores: Scores, objectives: Sequence[Measure]) -> Ints:
    """The settings that ran on every word, best first. Ties go to a second objective, then to the smallest tuple."""
    costs = [cost(measure, scores.pooled(measure.name)) for measure in objectives]
    order = np.lexsort([*costs, *scores.settings.codes.values()][::-1])
    return order[np.isfinite(costs[0][order]) & (scores.error[order] < 0)]


def choose(experiment: Experiment, tuner: Scheduler, scores: Scores) -> list[Entry]:
    """The default, and then the best settings that differ in their results per word."""
    defaults = Settings.of([experiment.default])
    trial = next(iter((scores.settings.keys() == defaults.keys()[0]).nonzero()[0].tolist()), None)
    entries = [
        Entry("default", trial, experiment.default, tuner.score(defaults) if trial is None else scores.take([trial]))
    ]
    results = [scores.cells[name] for name in ("correct", "attempted", *experiment.objectives[0].columns)]
    seen = set[bytes]()
    for trial in map(int, ranking(scores, experiment.objectives)):
        if (result := b"".join(cells[:, trial].round(9).tobytes() for cells in results)) not in seen:
            entries.append(
                Entry("finalist" if seen else "tuned", trial, scores.settings.setting(trial), scores.take([trial]))
            )
            seen.add(result)
        if len(seen) == N_FINALISTS:
            break
    return entries


def run_on_test(entries: Sequence[Entry], defaults: Setting, corpus: ScoredCorpus, tester: Scheduler) -> list[Entry]:
    """Each distinct setting runs once, as the default is often a finalist too."""
    settings = Settings.of([entry.setting or defaults for entry in entries])
    _, firsts, rows = np.unique(settings.keys(), return_index=True, return_inverse=True)
    scores, verdicts = tester.examine(settings.take(firsts))
    return [
        entry._replace(corpus=corpus, test=scores.take([row]), verdicts=verdicts[row])
        for entry, row in zip(entries, rows, strict=True)
    ]


def cross_validated(
    experiment: Experiment, tuned: Entry, scores: Scores, shared: dict[int, int], tester: Scheduler
) -> Entry:
    """`tuned`, where each test word that is also a tuning word has the setting that is best without its fold.

    `shared` gives each such test word's place among the tuning words.
    """
    assert tuned.test is not None
    words = np.random.default_rng(experiment.rules.seed).permutation(list(shared)).tolist()
    folds = [words[first::FOLDS] for first in range(min(FOLDS, len(words)))]
    others = [np.delete(np.arange(len(scores.words)), [shared[word] for word in fold]) for fold in folds]
    complete = scores.take(ranking(scores, experiment.objectives))
    winners, rows = np.unique(
        [ranking(complete.on_words(rest), experiment.objectives)[0] for rest in others], return_inverse=True
    )
    found, found_verdicts = tester.examine(complete.settings.take(winners))
    if found.errors:
        return tuned._replace(test=found.take([int(found.error.argmax())]))
    by_seed, verdicts = {name: cells.copy() for name, cells in tuned.test.by_seed.items()}, list(tuned.verdicts)
    for fold, row in zip(folds, rows, strict=True):
        for word in fold:
            verdicts[word] = found_verdicts[row][word]
            for name, cells in by_seed.items():
                cells[word, 0] = found.by_seed[name][word, row]
    return tuned._replace(test=replace(tuned.test, by_seed=by_seed), verdicts=verdicts)
