"""Scoring one word's outputs. This is the only code that sees the test tags."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Training
from wsd_core.errors import WsdError
from wsd_core.evaluation.clustering import CLUSTER_MEASURES, contingency
from wsd_core.evaluation.credit import earned
from wsd_core.mapping.clusters_to_senses import map_clusters
from wsd_core.weights import Weights

COUNTS = ("correct", "attempted", "hubs")
WORD_MEASURES = (*CLUSTER_MEASURES, "supervised_recall")
"""Measures of clusters, which are computed per word and averaged by its number of instances."""


class Verdicts(NamedTuple):
    """Per test context."""

    answers: Weights
    clusters: Ints
    correct: Floats
    attempted: Floats
    tagged: Floats


class Judge:
    """Turns a setting's outputs into numbers: `COUNTS`, then the figures, then the measures.

    A test context without tags is answered, but not scored.
    """

    def __init__(
        self,
        training: Training,
        gold: Sequence[Sequence[str]],
        figures: Sequence[str],
        measures: Sequence[str],
    ) -> None:
        self._training, self._figures, self._measures = training, figures, measures
        self._tagged = np.array([bool(tags) for tags in gold], dtype=float)
        self._first_tags = np.unique([tags[0] for tags in gold if tags], return_inverse=True)[1]
        numbers = {sense: number for number, sense in enumerate(training.senses)}
        self._credit = np.zeros((len(gold), len(numbers)))
        for row, tags in enumerate(gold):
            for tag in numbers.keys() & tags:
                self._credit[row, numbers[tag]] = 1

    def scores(self, outputs: Mapping[str, Any]) -> list[float]:
        correct, attempted = self._earned(outputs["answers"])
        hubs = outputs["clusters"].n_labels if "clusters" in outputs else math.nan
        scores = [correct.dot(self._tagged), attempted.dot(self._tagged), hubs]
        scores += [float(outputs[figure]) for figure in self._figures]
        return scores + self._measure(outputs) if self._measures else scores

    def verdicts(self, outputs: Mapping[str, Any]) -> Verdicts:
        correct, attempted = self._earned(outputs["answers"])
        clusters = self._test_clusters(outputs)
        return Verdicts(outputs["answers"], clusters, correct, attempted * self._tagged, self._tagged)

    def _earned(self, answers: Weights) -> tuple[Floats, Floats]:
        if not isinstance(answers, Weights) or (answers.n_rows, answers.n_labels) != self._credit.shape:
            n_test, n_senses = self._credit.shape
            raise WsdError(f"The stage answers must return Weights with {n_test} rows and {n_senses} labels.")
        return earned(answers, self._credit)

    def _test_clusters(self, outputs: Mapping[str, Any]) -> Ints:
        if "clusters" not in outputs:
            return outputs["answers"].top()
        first = self._training.n_train
        return outputs["clusters"].rows(first, first + self._training.n_test).top()

    def _measure(self, outputs: Mapping[str, Any]) -> list[float]:
        if not len(self._first_tags):
            return [0.0] * len(self._measures)
        table = contingency(self._first_tags, self._test_clusters(outputs)[self._tagged > 0])
        return [
            CLUSTER_MEASURES[name](table) if name in CLUSTER_MEASURES else self._supervised_recall(outputs)
            for name in self._measures
        ]

    def _supervised_recall(self, outputs: Mapping[str, Any]) -> float:
        answers = outputs["answers"]
        if "clusters" in outputs:
            answers = map_clusters(outputs["clusters"], self._training, soft=True, fall_back=False)
        return float(earned(answers, self._credit)[0].sum() / self._tagged.sum())
