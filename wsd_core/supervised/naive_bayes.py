"""Naive Bayes, grown from seeds by its own confident answers."""

import numpy as np
from scipy.sparse import csr_array, hstack

from wsd_core.arrays import Floats, Ints
from wsd_core.supervised.discourse import discourse_evidence
from wsd_core.supervised.features import collocations, holders, nearby
from wsd_core.supervised.seeds import UNTAGGED, Seeds
from wsd_core.text.tokens import Tokens
from wsd_core.weights import DECIMALS, Weights

GROWTH = 1.5
"""How many times more contexts may be tagged in each round than in the last."""
SMOOTHING = 0.6
"""The uniform distribution's share in every sense. Added counts would favour the sense that grew first."""


def clues(tokens: Tokens) -> csr_array:
    """One sense per collocation: the words beside the target, and the content words, nearer ones first."""
    words = nearby(tokens, tokens.lemma, tokens.is_content, decay=0.5)
    matrix = hstack([words, 0.5 * collocations(tokens, tokens.form)], format="csr")
    return matrix[:, holders(matrix) > 1]


def bootstrap(
    clues: csr_array, seeds: Seeds, documents: Ints, *, grow: bool, confidence: float, trust: float
) -> Weights:
    """Tag more contexts in each round and train again, until all may be tagged or none is confident.

    Every round decides afresh on all but the seeds, so that an early mistake can be undone. With a
    `trust` of 1, the system's own tags end up weighing about as much together as the seeds do.
    """
    if not len(seeds.senses):
        return seeds.answers(seeds.labels)
    is_seed, senses = seeds.labels != UNTAGGED, np.arange(len(seeds.senses))
    share = is_seed.mean()
    weights = np.where(is_seed, 1, min(1, trust * share))[:, None]

    def trained_on(labels: Ints) -> Floats:
        memberships = (labels[:, None] == senses) * weights
        evidence = discourse_evidence(memberships, documents) if grow else 0
        return (_log_joint(clues, memberships) + evidence).round(DECIMALS)

    joint = trained_on(seeds.labels)
    while grow and share < 1:
        share *= GROWTH
        confident = _most_confident(joint, share, confidence)
        if (confident == UNTAGGED).all():
            break
        joint = trained_on(np.where(is_seed, seeds.labels, confident))
    return seeds.answers(joint.argmax(axis=1))


def _log_joint(clues: csr_array, memberships: Floats) -> Floats:
    """The log probability of each context with each sense, by a multinomial model of the tagged ones."""
    counts = clues.T @ memberships
    totals = counts.sum(axis=0)
    likelihoods = (1 - SMOOTHING) * counts / np.where(totals, totals, 1) + SMOOTHING / max(len(counts), 1)
    return clues @ np.log(likelihoods) + np.log(memberships.sum(axis=0))


def _most_confident(joint: Floats, share: float, confidence: float) -> Ints:
    """Tag the surest `share` of each sense's contexts, so that no sense outgrows the others."""
    best = joint.argmax(axis=1)
    ratios = np.exp(joint - joint.max(axis=1, keepdims=True))
    # Odds against, since the probabilities of many contexts would all round to 1.
    doubt = ratios.sum(axis=1, where=best[:, None] != np.arange(joint.shape[1]))
    order = np.argsort(doubt, kind="stable")
    labels = np.full(len(best), UNTAGGED)
    for sense in range(joint.shape[1]):
        rows = order[best[order] == sense]
        labels[rows[: int(np.ceil(share * len(rows)))]] = sense
    return np.where(1 / (1 + doubt) >= confidence, labels, UNTAGGED)
