"""Racing: words are natural folds, so a setting that is behind on the first few need not run on the rest."""

import math
from collections.abc import Iterator

import numpy as np

from sweep.engine.scheduler import Scheduler
from sweep.engine.scores import Scores
from sweep.spec.experiment import Experiment
from sweep.spec.objectives import cost
from sweep.spec.settings import Settings
from wsd_core.arrays import Flags, Floats, Ints

FIRST_WORDS = 3
FIRST_SHARE = 1 / 16
GROWTH = 1.2
CAUTION = 1.0
"""By how many standard errors a setting must be behind."""
MARGIN = 0.005
"""A gain too small to be worth a setting's remaining words."""


class Race:
    """Each round adds words, in an order that the seed decides. The best of one `run` sets the pace in the next."""

    def __init__(self, experiment: Experiment, scheduler: Scheduler) -> None:
        self._scheduler, self._measure = scheduler, experiment.objectives[0]
        self._weights = self._measure.word_weights(scheduler.totals)
        shuffled = np.random.default_rng(experiment.rules.seed).permutation(len(self._weights))
        # A word without tags tells nothing.
        self._order = shuffled[np.argsort(self._weights[shuffled] == 0, kind="stable")]
        self._default = Settings.of([experiment.default]).keys()[0]
        self._best: Scores | None = None

    def run(self, settings: Settings) -> Scores:
        """The settings that were dropped have NaN on the words that they did not reach."""
        sheet, alive = self._scheduler.sheet(settings), np.arange(len(settings))
        # The default is reported in any case.
        is_default, seen = settings.keys() == self._default, 0
        for end in rounds(len(self._order)):
            if len(alive):
                scores = self._scheduler.finish(self._scheduler.request(sheet, self._order[seen:end], alive))
            seen, alive = end, alive[scores.error[alive] < 0]
            if len(alive) and seen < len(self._order):
                field = [scores.take(alive), *filter(None, [self._best])]
                losses = np.hstack([self._losses(part, self._order[:seen]) for part in field])
                is_behind = behind(losses, self._weights[self._order], has_finished=len(field) > 1)
                alive = alive[~is_behind[: len(alive)] | is_default[alive]]
        field = [*filter(None, [self._best]), *(scores.take([row]) for row in alive)]
        self._best = min(field, key=lambda one: cost(self._measure, one.pooled(self._measure.name))[0], default=None)
        return scores

    def _losses(self, scores: Scores, words: Ints) -> Floats:
        part = scores.on_words(words)
        return cost(self._measure, self._measure.by_word(part.cells, part.totals))


def rounds(n_words: int) -> Iterator[int]:
    """How many words have been seen at the end of each round."""
    seen = max(FIRST_WORDS, math.ceil(n_words * FIRST_SHARE))
    while seen < n_words:
        yield seen
        seen = math.ceil(seen * GROWTH)
    yield n_words


def behind(losses: Floats, weights: Floats, has_finished: bool = False) -> Flags:
    """Which settings (columns) a paired test over the words seen (rows) shows to be behind the leader.

    `weights` are those of all the words, with the ones seen first.
    """
    n_seen, seen = len(losses), weights[: len(losses), None]
    shares = seen / max(seen.sum(), 1e-12)
    differences = losses - losses[:, [(shares * losses).sum(axis=0).argmin()]]
    gaps = (shares * differences).sum(axis=0)
    variances = ((shares * (differences - gaps)) ** 2).sum(axis=0) * n_seen / (n_seen - 1)
    # Only these words matter, so the doubt shrinks to nothing as they run out.
    errors = np.sqrt(variances * (1 - seen.sum() / weights.sum()).clip(min=0))
    return gaps - CAUTION * errors > 0
