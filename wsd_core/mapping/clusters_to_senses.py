"""Mappings from clusters to senses. Each sees only the contexts' cluster weights and the training tags."""

import numpy as np

from wsd_core.arrays import Array, Floats, Ints, scale_to_unit_rows
from wsd_core.corpus.contexts import Training
from wsd_core.errors import WsdError
from wsd_core.kernel import kernel
from wsd_core.mapping.ridge import ridge_answers
from wsd_core.weights import TIE, Weights

MAPPINGS = ("top", "soft", "ridge")
TINY = 5e-324
"""The least positive number."""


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

    Weights may have any scale. If some are negative, they are scores, such as log-probabilities, and not amounts
    to add up: each context then belongs to its top cluster alone.
    """
    n_senses, n_contexts = len(training.senses), training.n_train + training.n_test
    if clusters.n_rows < n_contexts:
        raise WsdError(
            f"The clusters have {clusters.n_rows} rows, but the word has {n_contexts} training and test contexts. "
            "Return a row for each."
        )
    if not n_senses:
        return Weights(np.zeros(training.n_test + 1, np.int32), np.zeros(0, np.int32), np.zeros(0), 0)
    preference = np.arange(n_senses) if fall_back else np.argsort(np.array(training.senses, dtype=object))
    top = clusters.hardened()
    if len(clusters.values) and clusters.values[clusters.values.argmin()] < 0:
        clusters = top
    votes = clusters if soft else top
    learnt_from = votes.offsets, votes.labels, votes.values, training.offsets, training.tags
    answers = _top_senses(*learnt_from, *clusters, training.n_test, preference, fall_back)
    return Weights(*answers, n_senses)


@kernel
def _top_senses(
    vote_offsets: Ints,
    voted: Ints,
    amounts: Floats,
    tag_offsets: Ints,
    tags: Ints,
    offsets: Ints,
    labels: Ints,
    values: Floats,
    n_clusters: int,
    n_test: int,
    preference: Ints,
    fall_back: bool,
) -> tuple[Ints, Ints, Floats]:
    """Weights are taken as parts of the greatest, so that no sum overflows."""
    n_train, n_senses = len(tag_offsets) - 1, len(preference)
    greatest = np.zeros(n_clusters, np.float64)
    for entry in range(vote_offsets[n_train]):
        greatest[voted[entry]] = max(greatest[voted[entry]], amounts[entry], TINY)
    matrix, totals = np.zeros((n_clusters, n_senses), np.float64), np.zeros(n_clusters, np.float64)
    for context in range(n_train):
        first, last = tag_offsets[context], tag_offsets[context + 1]
        for entry in range(vote_offsets[context], vote_offsets[context + 1]):
            for tag in range(first, last):
                share = amounts[entry] / greatest[voted[entry]] / (last - first)
                matrix[voted[entry], tags[tag]] += share
                totals[voted[entry]] += share

    rows, answers, ones = np.zeros(n_test + 1, np.int32), np.empty(n_test, np.int32), np.empty(n_test, np.float64)
    scores, size = np.empty(n_senses, np.float64), 0
    for row in range(n_test):
        entries, scale, best = range(offsets[n_train + row], offsets[n_train + row + 1]), TINY, 0.0
        scores[:] = 0
        for entry in entries:
            scale = max(scale, values[entry] if totals[labels[entry]] > 0 else 0.0)
        for entry in entries:
            if totals[labels[entry]] > 0:
                value = values[entry] / scale / totals[labels[entry]]
                for sense in range(n_senses):
                    scores[sense] += value * matrix[labels[entry], sense]
        for score in scores:
            best = max(best, score)
        for sense in preference:
            if scores[sense] >= best * (1 - TIE):
                answers[size], ones[size] = sense, 1
                size += fall_back or best > 0
                break
        rows[row + 1] = size
    return rows, answers[:size], ones[:size]
