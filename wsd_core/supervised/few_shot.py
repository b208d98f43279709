"""Learning senses from a few examples, with the help of the word's untagged contexts."""

import numpy as np

from wsd_core.arrays import Floats
from wsd_core.corpus.contexts import Training
from wsd_core.mapping.ridge import Joined, Ridge, fit_ridges, learn_ridges
from wsd_core.supervised.feature_groups import Space, lemma_places, space_of
from wsd_core.supervised.features import idf, nearby
from wsd_core.text.tokens import Tokens
from wsd_core.weights import Weights

THEMES, THEME_DECAY = 20, 0.4
UNDIVIDED = 0.3
"""What themes and topics still count for in a word that they do not divide into senses."""
SURE_SHARE = 0.7
"""The part of each sense's untagged contexts, the surest, that is learnt from."""
MOST_CONTEXTS = 1500
"""Untagged contexts are added to the examples up to this number. More of them teach nothing new."""


def learn_themes(tokens: Tokens) -> Space:
    """The word's own broad topics. Axes count by their squared singular values, so that the main divisions lead."""
    bags = nearby(tokens, tokens.is_content, THEME_DECAY).sorted_indices()
    bags.resize(bags.shape[0], len(tokens.lemmas))
    places = lemma_places(bags, THEMES, min_contexts=2)
    return space_of(tokens.lemmas, places * np.linalg.norm(places, axis=0) * idf(bags)[:, None], THEME_DECAY)


def add_untagged_evidence(
    features: Joined, theme_vectors: Floats, topics: Weights, senses: Weights, *, themes: float, induced: float
) -> Joined:
    """Beside a context's features: its place among the themes, and its shares of the induced topics and senses."""
    relevance = 1 if senses.n_labels > 1 else UNDIVIDED
    return Joined(
        (features, 1),
        (theme_vectors, themes * relevance),
        (topics.to_dense(), induced / 2 * relevance),
        (senses.to_dense(), induced),
    )


def learn_from_few(features: Joined, training: Training, *, penalty: float, trust: float, prior: float) -> Ridge:
    """Learn from the examples, tag the other contexts, and learn again from both.

    The system's own tags count `trust` times an example each, so that they add words but overrule no example.
    A few examples of each sense do not show which is common, so the first tags are also used to estimate that.
    """
    penalties = np.array([penalty])
    (ridge,), _ = learn_ridges(features, training, penalty=penalties)
    untagged = np.arange(training.n_train, min(features.shape[0], MOST_CONTEXTS))
    if len(training.senses) < 2 or not len(untagged) or not trust:
        return ridge
    scores = ridge.scores(features)[untagged]
    scores += prior * np.log1p(np.bincount(scores.argmax(axis=1), minlength=len(training.senses)))
    best, margin = scores.argmax(axis=1), np.diff(np.sort(scores)[:, -2:]).ravel()
    sure = np.zeros(len(best), np.bool_)
    for sense in np.unique(best):
        sure |= (best == sense) & (margin >= np.quantile(margin[best == sense], 1 - SURE_SHARE))
    rows = np.append(np.arange(training.n_train), untagged[sure])
    targets = np.vstack([training.shares(), np.eye(len(training.senses))[best[sure]]])
    return fit_ridges(features.matrix[rows], targets, penalties, np.where(rows < training.n_train, 1, trust))[0]


def likeliest_senses(probabilities: Weights, training: Training) -> Weights:
    return probabilities.rows(training.n_train, training.n_train + training.n_test).hardened()
