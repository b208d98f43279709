"""A single setting's results as columns, per word and per instance."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sweep.engine.scores import Scores
from wsd_core.arrays import Floats
from wsd_core.corpus.contexts import Word
from wsd_core.evaluation.judge import Verdicts
from wsd_core.evaluation.measures import PRECISION


def mean_earned(by_seed: Sequence[Verdicts]) -> Floats:
    """Two rows: how much of each instance is correct, and how much attempted."""
    return np.mean([(verdicts.correct, verdicts.attempted) for verdicts in by_seed], axis=0)


def word_columns(scores: Scores, words: Sequence[Word]) -> dict[str, Any]:
    """A single setting's results, with a row per word."""
    cells = {name: values[:, 0] for name, values in scores.cells.items()}
    return {
        "word": scores.words,
        "train": [word.contexts.n_train for word in words],
        "total": scores.totals,
        "precision": PRECISION.by_word(cells, scores.totals),
        **cells,
    }


def prediction_columns(verdicts: Sequence[Sequence[Verdicts]], words: Sequence[Word]) -> dict[str, Any]:
    """A single setting's answers, with a row per instance. Over several seeds, they are the seeds' mean.

    Each word's instances are in the order of their source.
    """
    places = [
        (number, place) for number, word in enumerate(words) for place in word.contexts.positions[word.contexts.test]
    ]
    order = sorted(range(len(places)), key=places.__getitem__)

    def ordered[T](rows: Sequence[T]) -> list[T]:
        return [rows[row] for row in order]

    weights = ordered(
        [answer for word, by_seed in zip(words, verdicts, strict=True) for answer in _answers(by_seed, word)]
    )
    correct, attempted = np.hstack([mean_earned(by_seed) for by_seed in verdicts])[:, order]
    instances = ordered([instance for word in words for instance in word.contexts.instances[word.contexts.test]])
    clusters = np.hstack([[one.clusters for one in by_seed] for by_seed in verdicts])[:, order]
    return {
        "id": [instance.id for instance in instances],
        "word": [instance.word for instance in instances],
        "answer": [list(answer) for answer in weights],
        "weights": [list(answer.values()) for answer in weights],
        "gold": ordered([list(tags) for word in words for tags in word.gold]),
        "gold_weights": ordered([list(given) for word in words for given in word.gold_weights]),
        "correct": correct,
        "attempted": attempted,
        "cluster": clusters[0],
        "seed_clusters": clusters.T.tolist(),
    }


def _answers(by_seed: Sequence[Verdicts], word: Word) -> list[dict[str, float]]:
    senses = word.training.senses
    answers: list[dict[str, float]] = [{} for _ in word.gold]
    if not senses:
        return answers
    dense = [verdicts.answers.to_dense() for verdicts in by_seed]
    mean = np.mean([matrix / matrix.sum(axis=1, keepdims=True).clip(min=1) for matrix in dense], axis=0)
    rows, labels = mean.nonzero()
    values = mean[rows, labels]
    order = (-values).argsort(kind="stable")
    for row, label, value in zip(rows[order].tolist(), labels[order].tolist(), values[order].tolist(), strict=True):
        answers[row][senses[label]] = value
    return answers
