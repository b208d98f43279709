"""One word's test tags, and a system's output beside them: what every measure is computed from."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Training
from wsd_core.evaluation import fuzzy
from wsd_core.evaluation.clustering import contingency
from wsd_core.kernel import kernel
from wsd_core.mapping.clusters_to_senses import map_clusters
from wsd_core.weights import Weights


@dataclass(eq=False)
class WordKey:
    """The tags of a word's test contexts. One without tags is answered, but not scored."""

    training: Training
    tags: Sequence[Sequence[str]]
    weights: Sequence[Sequence[float | None]] = ()

    @cached_property
    def tagged(self) -> Floats:
        return np.array([bool(tags) for tags in self.tags], dtype=float)

    @cached_property
    def credit(self) -> Floats:
        """What each training sense (column) earns as the answer for each context (row)."""
        numbers = {sense: number for number, sense in enumerate(self.training.senses)}
        credit = np.zeros((len(self.tags), len(numbers)))
        for row, tags in enumerate(self.tags):
            for tag in numbers.keys() & tags:
                credit[row, numbers[tag]] = 1
        return credit

    @cached_property
    def main_tags(self) -> list[str]:
        """Each tagged context's first tag or, in a graded key, its heaviest."""
        return [
            tags[int(np.argmax(np.array(weights, dtype=float))) if weights and None not in weights else 0]
            for tags, weights in zip(self.tags, self.weights or repeat(()), strict=False)
            if tags
        ]

    @cached_property
    def senses(self) -> Ints:
        """`main_tags`, as numbers."""
        return np.unique(self.main_tags, return_inverse=True)[1]

    @cached_property
    def graded(self) -> Floats:
        """Of the tagged contexts, with a column per sense."""
        return fuzzy.memberships(weights_of(self.tags, self.weights))[self.tagged > 0]


@dataclass(eq=False)
class Outcome:
    """A setting's outputs for a word, by stage. Several measures share each view of them."""

    key: WordKey
    outputs: Mapping[str, Any]

    @cached_property
    def clusters(self) -> Weights:
        """Of the test contexts. A system that induces none is taken to have its answers as clusters."""
        if "clusters" not in self.outputs:
            return self.outputs["answers"]
        first = self.key.training.n_train
        return self.outputs["clusters"].or_one_cluster().rows(first, first + len(self.key.tags))

    @cached_property
    def top(self) -> Ints:
        """Each tagged context's heaviest cluster, or -1."""
        return self.clusters.top()[self.key.tagged > 0]

    @cached_property
    def table(self) -> Ints:
        return contingency(self.key.senses, self.top)

    @property
    def table_of_2010(self) -> Ints:
        """SemEval-2010 takes the cluster that is listed first, and we list a system's heaviest first."""
        return self.table

    @cached_property
    def graded(self) -> Floats:
        """A system's score of 0 is no membership, though a weight of 0 in a file is one."""
        scores = self.clusters.values
        return fuzzy.memberships(self.clusters._replace(values=scores - (scores <= 0)))[self.key.tagged > 0]

    @cached_property
    def fuzzy_b_cubed(self) -> tuple[float, float]:
        return fuzzy.b_cubed(self.key.graded, self.graded)

    @cached_property
    def mapped(self) -> tuple[Floats, Floats]:
        """What the clusters earn in SemEval's supervised evaluation."""
        if "clusters" not in self.outputs:
            return earned(self.outputs["answers"], self.key.credit)
        answers = map_clusters(self.outputs["clusters"], self.key.training, soft=True, fall_back=False)
        return earned(answers, self.key.credit)


def numbered(labels: Iterable[Hashable]) -> Ints:
    """From 0, in the order in which they first occur."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.int64)


def weights_of(labels: Sequence[Sequence[Hashable]], weights: Sequence[Sequence[float | None]]) -> Weights:
    """Rows of labels as `Weights`. If any label of a row lacks a weight, they all get 1."""
    values: list[float | None] = []
    for row, given in zip(labels, weights or repeat(()), strict=False):
        values += given if len(given) == len(row) and None not in given else [1.0] * len(row)
    numbers = numbered(label for row in labels for label in row)
    return Weights(np.cumsum([0, *map(len, labels)]), numbers, np.array(values, float), numbers.max(initial=-1) + 1)


def earned(answers: Weights, credit: Floats) -> tuple[Floats, Floats]:
    """How much of each instance is correct, and how much attempted, given each label's credit there.

    By Senseval's rule, weights that total more than 1 are divided by their total, and smaller totals stay.
    """
    return _earned(answers.offsets, answers.labels, answers.values, credit)


@kernel
def _earned(offsets: Ints, labels: Ints, values: Floats, credit: Floats) -> tuple[Floats, Floats]:
    correct, attempted = np.zeros(len(credit), np.float64), np.zeros(len(credit), np.float64)
    for row in range(len(credit)):
        for entry in range(offsets[row], offsets[row + 1]):
            correct[row] += values[entry] * credit[row, labels[entry]]
            attempted[row] += values[entry]
        if attempted[row] > 1:
            correct[row] /= attempted[row]
            attempted[row] = 1
    return correct, attempted
