"""From a context's nearest training contexts to one or two senses."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Training
from wsd_core.weights import DECIMALS, Weights

UNASSIGNABLE = "U"
SECOND_ANSWER_RULES = ("published", "voted", "tied", "never")


class Examples(NamedTuple):
    """The training contexts that can be neighbours, and what they may vote for."""

    rows: Ints
    test: slice
    senses: Ints
    """The senses that can be answered, as places in `training.senses`."""
    first_tags: Floats
    all_tags: Floats
    """Two ways to share out a vote, each with a row per example and a column per answerable sense."""


class Neighbours(NamedTuple):
    """A row per test context, nearest first."""

    examples: Ints
    similarities: Floats


def choose_examples(training: Training, *, u_as_sense: bool) -> Examples:
    """Unless `U` is a sense, strike it from the tags, and leave out the contexts that have no other."""
    is_sense = np.array([u_as_sense or sense != UNASSIGNABLE for sense in training.senses], dtype=np.bool_)
    entries = np.flatnonzero(is_sense[training.tags])
    rows, firsts = np.unique(training.offsets.searchsorted(entries, side="right") - 1, return_index=True)
    senses = np.flatnonzero(is_sense)
    shares = training.shares()[rows][:, senses]
    return Examples(
        rows,
        slice(training.n_train, training.n_train + training.n_test),
        senses,
        first_tags=(training.tags[entries[firsts], None] == senses).astype(float),
        all_tags=shares / shares.sum(axis=1, keepdims=True),
    )


def score_senses(neighbours: Neighbours, examples: Examples, *, all_tags: bool) -> Floats:
    """A sense scores the sum of its neighbours' similarities."""
    votes = examples.all_tags if all_tags else examples.first_tags
    scores = np.zeros((len(neighbours.examples), len(examples.senses)))
    for voters, similarities in zip(neighbours.examples.T, neighbours.similarities.T, strict=True):
        scores += similarities[:, None] * votes[voters]
    return scores.round(DECIMALS)


def answer_one_or_two(scores: Floats, examples: Examples, training: Training, *, rule: str) -> Weights:
    """The best sense (ties: the most frequent), and the second best too where `rule` finds it close."""
    answers = np.zeros((len(scores), len(training.senses)))
    if len(examples.senses):
        ranking = np.argsort(-scores, axis=1, kind="stable")
        rows = np.arange(len(scores))
        answers[rows, examples.senses[ranking[:, 0]]] = 1
        if len(examples.senses) > 1 and rule != "never":
            close = _is_close(np.take_along_axis(scores, ranking, axis=1), rule)
            answers[rows[close, None], examples.senses[ranking[close, :2]]] = 0.5
    return Weights.from_dense(answers)


def _is_close(ranked: Floats, rule: str) -> Ints:
    best, second, lowest = ranked[:, 0], ranked[:, 1], ranked[:, -1]
    margin = 0 if rule == "tied" else (best - lowest) / (ranked.shape[1] - 1)
    close = (best - second - margin).round(DECIMALS) <= 0
    return np.flatnonzero(close if rule == "published" else close & (second > 0))
