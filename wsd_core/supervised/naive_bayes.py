"""Naive Bayes, grown from a few tagged seeds by its own confident answers."""

import logging
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Contexts, Training
from wsd_core.supervised.features import collocations, holders, nearby
from wsd_core.text.tokens import Tokens
from wsd_core.weights import DECIMALS, Weights

UNTAGGED = -1
log = logging.getLogger(__name__)

STRAY_VOTE = 0.1
"""What every sense has in every document, beside a seed's vote of 1: long documents do mix senses."""
GROWTH = 1.5
"""How many times more contexts may be tagged in each round than in the last."""
SMOOTHING = 0.6
"""The uniform distribution's share in every sense. Added counts would favour the sense that grew first."""


class Seeds(NamedTuple):
    labels: Ints
    """Per context: its place in `senses`, or `UNTAGGED`."""
    senses: Ints
    """Places in `training.senses`, in the order of the senses' ids: that of frequency would leak into ties."""
    n_senses: int
    test: slice

    def answers(self, labels: Ints) -> Weights:
        """The test contexts' labels, as senses."""
        return Weights.from_labels(np.append(self.senses, UNTAGGED)[labels[self.test]], self.n_senses)


def draw_seeds(contexts: Contexts, training: Training, *, per_sense: int, seed: int) -> Seeds:
    """Draw training contexts for each sense, by their first tag. A larger draw holds every smaller one."""
    order = np.random.default_rng(seed).permutation(np.flatnonzero(np.diff(training.offsets)))
    tags = training.tags[training.offsets[order]]
    senses = sorted(set(tags.tolist()), key=training.senses.__getitem__)
    labels = np.full(len(contexts), UNTAGGED)
    for label, sense in enumerate(senses):
        labels[order[tags == sense][:per_sense]] = label
    return Seeds(labels, np.array(senses, dtype=int), len(training.senses), contexts.test)


def number_documents(words: list[Contexts], *, discourse: bool) -> list[Ints]:
    """Per target word, a number for each context's document. Where the rule is off, each stands alone."""
    named = [[i.document if discourse else None for i in contexts.instances] for contexts in words]
    without = sum(not any(names) for names in named)
    if discourse and without:
        which = "" if without == len(words) else f" for {without} of {len(words)} words"
        log.warning("One sense per discourse is off%s: the instances name no real document.", which)
    return [_first_places(names) for names in named]


def _first_places(names: list[str | None]) -> Ints:
    firsts: dict[str, int] = {}
    return np.array([firsts.setdefault(name, row) if name else row for row, name in enumerate(names)], int)


def discourse_evidence(memberships: Floats, documents: Ints) -> Floats:
    """What the other tagged contexts of its document add to the log odds of each sense in a context."""
    votes = np.zeros_like(memberships)
    np.add.at(votes, documents, memberships)
    return np.log1p((votes[documents] - memberships) / STRAY_VOTE)


def clues(tokens: Tokens) -> csr_array:
    """One sense per collocation: the words beside the target, and the content words, nearer ones first."""
    words = nearby(tokens, tokens.is_content, decay=0.5).sorted_indices()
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
