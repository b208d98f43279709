"""Scoring one word's outputs in a sweep. No stage sees the test tags: only the judge has them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Word
from wsd_core.errors import WsdError
from wsd_core.evaluation.measures import Measure, compute_cells, computed_means
from wsd_core.evaluation.outcome import Outcome, WordKey, earned
from wsd_core.weights import Weights


class Verdicts(NamedTuple):
    """Per test context."""

    answers: Weights
    clusters: Ints
    """The heaviest, or -1."""
    correct: Floats
    attempted: Floats
    tagged: Floats
    graded: Weights
    """All its clusters, with their weights."""


class Judge:
    """Turns a setting's outputs for `word` into its cells, in the order of `columns_of(measures)`."""

    def __init__(self, word: Word, measures: Sequence[Measure] = ()) -> None:
        self._key = WordKey(word.training, word.gold, word.gold_weights)
        self._means = tuple(computed_means(measures).values())

    def scores(self, outputs: Mapping[str, Any]) -> list[float]:
        correct, attempted = self._earned(outputs["answers"])
        hubs = outputs["clusters"].n_labels if "clusters" in outputs else math.nan
        counts = [correct.dot(self._key.tagged), attempted.dot(self._key.tagged), hubs]
        return counts + compute_cells(self._means, Outcome(self._key, outputs)) if self._means else counts

    def verdicts(self, outputs: Mapping[str, Any]) -> Verdicts:
        correct, attempted = self._earned(outputs["answers"])
        clusters, tagged = Outcome(self._key, outputs).clusters, self._key.tagged
        return Verdicts(outputs["answers"], clusters.top(), correct, attempted * tagged, tagged, clusters)

    def _earned(self, answers: Weights) -> tuple[Floats, Floats]:
        credit = self._key.credit
        if not isinstance(answers, Weights) or (answers.n_rows, answers.n_labels) != credit.shape:
            n_test, n_senses = credit.shape
            raise WsdError(f"The stage answers must return Weights with {n_test} rows and {n_senses} labels.")
        return earned(answers, credit)
