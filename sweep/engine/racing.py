"""Racing: words are natural folds, so a setting that is behind on the first few need not run on the rest.

Each round adds some words, and compares every setting that is left with the leader, by a paired t statistic.
"""

import math
from collections.abc import Iterator

import numpy as np

from sweep.engine.scheduler import Scheduler, Sheet
from sweep.engine.scores import Scores
from sweep.spec.experiment import Experiment
from sweep.spec.objectives import cost
from sweep.spec.settings import Settings
from wsd_core.arrays import Flags, Floats, Ints

FIRST_WORDS, FIRST_SHARE, GROWTH = 3, 1 / 16, 1.2
CAUTION = 3.0
"""A setting that is this many standard errors behind is dropped."""
PRIOR_WORDS = 3
"""A few words can agree by chance, so each setting's variance borrows this many words' worth from the field's."""
PACE, ALWAYS_KEPT = 0.1, 0.03
"""With a share x of the words seen, at most `PACE * (1 - x) / x + ALWAYS_KEPT` of the settings go on: the least behind.

Near-equal settings would never be told apart by the test alone. This holds the work to about 30% of the whole.
"""


class Race:
    """The best setting of one `run` takes part in the next, at no cost."""

    def __init__(self, experiment: Experiment, scheduler: Scheduler) -> None:
        self._scheduler, self._measure = scheduler, experiment.objectives[0]
        weights = self._measure.word_weights(scheduler.totals)
        # Drawn in proportion to their part in the score.
        waits = np.random.default_rng(experiment.rules.seed).exponential(size=len(weights))
        self._order = np.argsort(-weights / waits, kind="stable")
        self._weights = weights[self._order]
        self._default = Settings.of([experiment.default]).keys()[0]
        self._best: list[Scores] = []

    def run(self, settings: Settings) -> Scores:
        """The settings that were dropped have NaN on the words that they did not reach."""
        # The default is reported in any case.
        sheet, is_default = self._scheduler.sheet(settings), settings.keys() == self._default
        entrants = np.arange(len(settings))
        scores = self._heat(sheet, entrants, is_default)
        # A setting that failed late may have knocked others out, so they race again without it.
        while scores.dropped.any() and (scores.error[entrants] >= 0).any():
            entrants = entrants[scores.error[entrants] < 0]
            scores = self._heat(sheet, entrants, is_default)
        field = [
            *self._best,
            *(scores.take([row]) for row in np.flatnonzero(scores.n_words == len(self._order)).tolist()),
        ]
        self._best = sorted(field, key=lambda one: cost(self._measure, one.pooled(self._measure.name))[0])[:1]
        return scores

    def _heat(self, sheet: Sheet, alive: Ints, is_default: Flags) -> Scores:
        seen = 0
        for end in _rounds(len(self._order)):
            scores = self._scheduler.finish(self._scheduler.request(sheet, self._order[seen:end], alive))
            seen, alive = end, alive[scores.error[alive] < 0]
            if len(alive) and seen < len(self._order):
                losses = np.hstack([self._losses(part, seen) for part in (scores.take(alive), *self._best)])
                lags = lag(losses, self._weights)[: len(alive)]
                room = math.ceil(len(is_default) * (PACE * (len(self._order) / seen - 1) + ALWAYS_KEPT))
                goes_on = (lags <= CAUTION) & (lags.argsort(kind="stable").argsort() < room)
                alive = alive[goes_on | is_default[alive]]
            if not len(alive):
                break
        return scores

    def _losses(self, scores: Scores, n_seen: int) -> Floats:
        part = scores.on_words(self._order[:n_seen])
        return cost(self._measure, self._measure.by_word(part.cells, part.totals))


def _rounds(n_words: int) -> Iterator[int]:
    """How many words have been seen at the end of each round."""
    seen = max(FIRST_WORDS, math.ceil(n_words * FIRST_SHARE))
    while seen < n_words:
        yield seen
        seen = math.ceil(seen * GROWTH)
    yield n_words


def lag(losses: Floats, weights: Floats) -> Floats:
    """By how many standard errors each setting (column) is behind the leader, over the words seen (rows).

    `weights` are those of all the words, with the ones seen first.
    """
    n_seen, seen = len(losses), weights[: len(losses), None]
    shares = seen / seen.sum()
    differences = losses - losses[:, [(shares * losses).sum(axis=0).argmin()]]
    gaps = (shares * differences).sum(axis=0)
    own = ((shares * (differences - gaps)) ** 2).sum(axis=0) * n_seen
    variances = (own + PRIOR_WORDS * own.mean() / (n_seen - 1)) / (n_seen - 1 + PRIOR_WORDS)
    # Only these words matter, so the doubt shrinks to nothing as they run out.
    unseen = weights[n_seen:].sum() / weights.sum()
    return gaps / (np.sqrt(variances * unseen) + 1e-12)
