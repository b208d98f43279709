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
    """A single setting's answers, with a row per instance. Over several seeds, they are the seeds' mean."""
    weights = [
        answer
        for word, by_seed in zip(words, verdicts, strict=True)
        for answer in _answers(by_seed, word.training.senses)
    ]
    correct, attempted = np.hstack([mean_earned(by_seed) for by_seed in verdicts])
    instances = [instance for word in words for instance in word.contexts.instances[word.contexts.test]]
    return {
        "id": [instance.id for instance in instances],
        "word": [instance.word for instance in instances],
        "answer": [list(answer) for answer in weights],
        "weights": [list(answer.values()) for answer in weights],
        "gold": [list(tags) for word in words for tags in word.gold],
        "correct": correct,
        "attempted": attempted,
        "cluster": np.hstack([by_seed[0].clusters for by_seed in verdicts]),
    }


def _answers(by_seed: Sequence[Verdicts], senses: Sequence[str]) -> list[dict[str, float]]:
    dense = [verdicts.answers.to_dense() for verdicts in by_seed]
    mean = np.mean([matrix / matrix.sum(axis=1, keepdims=True).clip(min=1) for matrix in dense], axis=0)
    answers: list[dict[str, float]] = [{} for _ in mean]
    rows, labels = mean.nonzero()
    values = mean[rows, labels]
    order = (-values).argsort(kind="stable")
    for row, label, value in zip(rows[order].tolist(), labels[order].tolist(), values[order].tolist(), strict=True):
        answers[row][senses[label]] = value
    return answers
