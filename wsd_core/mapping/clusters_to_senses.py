"""Mappings from clusters to senses. Each sees only the contexts' cluster weights and the training tags."""

import numpy as np

from wsd_core.arrays import Array, Floats, Ints, scale_to_unit_rows
from wsd_core.corpus.contexts import Training
from wsd_core.errors import WsdError
from wsd_core.kernel import kernel
from wsd_core.mapping.ridge import ridge_answers
from wsd_core.weights import DECIMALS, Weights

MAPPINGS = ("top", "soft", "ridge")


def map_by_top_cluster(clusters: Weights, training: Training) -> Weights:
    """Learn P(sense | cluster) from the training tags, and answer with it, as Agirre et al. (2006) do.

    A training context counts for its heaviest cluster. Ties, and contexts without a cluster, get the most frequent
    sense. Use it as the `answers` stage of any system that has a `clusters` stage.

    Args:
        clusters: Each context's weights over the clusters: the training contexts first, then the test contexts.
        training: The word's training tags.

    Returns:
        A row per test context, with weight 1 on one of `training.senses`. Rows are empty if there are no senses.

    Example:
        >>> import numpy as np, wsd
        >>> training = wsd.Training.from_tags([("bird",), ("bird",), ("machine",)], n_test=2)
        >>> clusters = wsd.Weights.from_labels(np.array([0, 0, 1, 1, 0]), 2)
        >>> [training.senses[sense] for sense in wsd.map_by_top_cluster(clusters, training).top()]
        ['machine', 'bird']
    """
    return map_clusters(clusters, training, soft=False, fall_back=True)


def map_as_chosen(
    clusters: Weights, training: Training, *, mapping: Array, penalty: Floats
) -> tuple[list[Weights], Ints]:
    """Count a training context for its `top` cluster, or `soft`ly for all; or regress senses on clusters."""
    answers: list[Weights] = []
    index = np.zeros(len(mapping), dtype=np.int64)
    for name in np.unique(mapping).tolist():
        chosen = mapping == name
        index[chosen] = len(answers)
        if name == "ridge":
            # So that one penalty suits long contexts and short ones.
            vectors = scale_to_unit_rows(clusters.rows(0, training.n_train + training.n_test).to_dense())
            found, numbers = ridge_answers(vectors, training, penalty=penalty[chosen])
            index[chosen] += numbers
            answers += found
        else:
            answers.append(map_clusters(clusters, training, soft=name == "soft", fall_back=True))
    return answers, index


def map_clusters(clusters: Weights, training: Training, *, soft: bool, fall_back: bool) -> Weights:
    """Answer each test context with the top sense of `hM`, for its cluster weights h.

    A training context counts for its top cluster or, if `soft`, for every cluster by its weight. With
    `fall_back`, ties and contexts without evidence get the most frequent sense. Without it, as in the SemEval
    evaluations, ties get the lowest sense id and those contexts no answer.
    """
    if clusters.n_rows < training.n_train + training.n_test:
        raise WsdError(f"There are clusters for only {clusters.n_rows} contexts. Return a row for each.")
    n_senses = len(training.senses)
    preference = np.arange(n_senses) if fall_back else np.argsort(np.array(training.senses, dtype=object))
    votes = clusters if soft else clusters.hardened()
    matrix = _sense_given_cluster(*votes, training.offsets, training.tags, n_senses)
    answers = _top_senses(*clusters[:3], training.n_train, training.n_test, matrix, preference, fall_back)
    return Weights(*answers, n_senses)


@kernel
def _sense_given_cluster(
    offsets: Ints, labels: Ints, values: Floats, n_clusters: int, tag_offsets: Ints, tags: Ints, n_senses: int
) -> Floats:
    matrix, totals = np.zeros((n_clusters, n_senses), np.float64), np.zeros(n_clusters, np.float64)
    for context in range(len(tag_offsets) - 1):
        first, last = tag_offsets[context], tag_offsets[context + 1]
        for entry in range(offsets[context], offsets[context + 1]):
            for tag in range(first, last):
                share = values[entry] / (last - first)
                matrix[labels[entry], tags[tag]] += share
                totals[labels[entry]] += share
    for cluster in range(n_clusters):
        if totals[cluster] != 0:
            for sense in range(n_senses):
                matrix[cluster, sense] /= totals[cluster]
    return matrix


@kernel
def _top_senses(
    offsets: Ints,
    labels: Ints,
    values: Floats,
    n_train: int,
    n_test: int,
    matrix: Floats,
    preference: Ints,
    fall_back: bool,
) -> tuple[Ints, Ints, Floats]:
    rows, answers, ones = np.zeros(n_test + 1, np.int32), np.empty(n_test, np.int32), np.empty(n_test, np.float64)
    scores = np.zeros(len(preference), np.float64)
    size = 0
    for row in range(n_test):
        for entry in range(offsets[n_train + row], offsets[n_train + row + 1]):
            cluster, value = labels[entry], values[entry]
            for sense in range(len(scores)):
                scores[sense] += value * matrix[cluster, sense]
        answer, best = -1, -np.inf if fall_back else 0.0
        for sense in preference:
            score, scores[sense] = np.rint(scores[sense] * 10.0**DECIMALS), 0
            if score > best:
                answer, best = sense, score
        if answer >= 0:
            answers[size], ones[size] = answer, 1
            size += 1
        rows[row + 1] = size
    return rows, answers[:size], ones[:size]
