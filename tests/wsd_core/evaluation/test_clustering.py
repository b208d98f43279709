"""The measures on a contingency table, against their definitions on instances and against scikit-learn."""

from collections import Counter
from itertools import combinations
from statistics import harmonic_mean, mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from wsd_core.corpus.contexts import Training, Word
from wsd_core.evaluation.judge import Judge
from wsd_core.evaluation.measures import MEASURES, columns_of
from wsd_core.weights import Weights


def judged(names, tags, clusters, weights=()):
    """These measures of one word, as a sweep computes them."""
    measures = [MEASURES[name] for name in names]
    judge = Judge(Word(None, Training.from_tags([], len(tags)), tags, weights), measures)
    row = judge.scores({"clusters": clusters, "answers": Weights.from_labels(np.full(len(tags), -1), 0)})
    cells = {name: np.array([value]) for name, value in zip(columns_of(measures), row, strict=True)}
    return {measure.name: measure.pooled(cells, [len(tags)]) for measure in measures}


def groups(labels):
    return [{n for n, label in enumerate(labels) if label == kind} for kind in set(labels)]


def pairs(labels):
    members = [sorted(group) for group in groups(labels)]
    return {pair for group in members for pair in combinations(group * 2 if len(group) == 1 else group, 2)}


def by_definition(senses, clusters):
    n, gold, induced = len(senses), groups(senses), groups(clusters)
    shared = Counter(zip(senses, clusters, strict=True))
    doubt = -sum(size / n * np.log(size / clusters.count(cluster)) for (_, cluster), size in shared.items())
    instances = list(shared.elements())
    precision = mean(shared[sense, cluster] / clusters.count(cluster) for sense, cluster in instances)
    recall = mean(shared[sense, cluster] / senses.count(sense) for sense, cluster in instances)
    return {
        "fscore": sum(len(a) / n * max(2 * len(a & b) / (len(a) + len(b)) for b in induced) for a in gold),
        "purity": sum(max(len(a & b) for a in gold) for b in induced) / n,
        "entropy": doubt / np.log(len(gold)) if len(gold) > 1 else 0,
        "v_measure": metrics.v_measure_score(senses, clusters),
        "paired_f": 2 * len(pairs(senses) & pairs(clusters)) / (len(pairs(senses)) + len(pairs(clusters))),
        "b_cubed": harmonic_mean([precision, recall]),
        "ari": metrics.adjusted_rand_score(senses, clusters),
    }


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(-1, 6)), min_size=1, max_size=25))
def test_measures_follow_their_definitions(instances):
    senses, clusters = zip(*instances, strict=True)
    expected = by_definition(senses, clusters)
    found = judged(expected, [(str(sense),) for sense in senses], Weights.from_labels(np.array(clusters), 7))
    assert found == pytest.approx(expected, abs=1e-9)


def test_large_words_do_not_overflow():
    clusters = Weights.from_labels(np.arange(200_000, dtype=np.int32) % 2, 2)
    assert judged(["ari", "b_cubed"], [("a",), ("b",)] * 100_000, clusters) == {"ari": 1, "b_cubed": 1}
