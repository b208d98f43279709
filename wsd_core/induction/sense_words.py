"""A model in which every word is evidence for or against each sense: a mixture of multinomials."""

from itertools import repeat
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Flags, Floats, Ints
from wsd_core.induction.context_vectors import Bags, one_hot
from wsd_core.kernel import kernel
from wsd_core.weights import Weights

SMOOTHING = 0.5
"""The count that every word has in every sense beforehand, where 1 is what an occurrence weighs on average."""
TRUST = 1.8
"""A context's words are far from independent: n of them count as TRUST * sqrt(n)."""
PRUNINGS, ODDS_TO_STAY = 4, 20


class SenseWords(NamedTuple):
    lemmas: tuple[str, ...]
    evidence: Floats
    """Per lemma and sense: its log-probability there, scaled, less the mean over the senses."""
    prior: Floats
    """Per sense: the logarithm of its share."""

    def by_cluster(self) -> Floats:
        return self.evidence.T

    def evidence_for(self, lemmas: tuple[str, ...]) -> tuple[Floats, Floats]:
        """For another vocabulary: the rows of `evidence`, and 1 for each lemma that has one."""
        if lemmas is self.lemmas:
            return self.evidence, np.ones(len(lemmas))
        known = dict(zip(self.lemmas, range(len(self.lemmas)), strict=True))
        rows = np.fromiter(map(known.get, lemmas, repeat(-1)), np.int64, len(lemmas))
        return np.pad(self.evidence, ((0, 1), (0, 0)))[rows], (rows >= 0).astype(float)


ONE_SENSE = SenseWords((), np.zeros((0, 1)), np.zeros(1))
"""It needs no word to decide, so every context has its sense."""


def learn_words(bags: Bags, labels: Ints) -> SenseWords:
    """The model of senses that are already known. A negative label is none."""
    if labels.max(initial=0) <= 0:
        return ONE_SENSE
    bags, shares = bags.recurring(), one_hot(labels)
    one = bags.weight.mean() if len(bags.weight) else 1.0
    counts = bags.by_lemma(shares) + SMOOTHING * one
    evidence = np.log(counts / counts.sum(axis=0)) * TRUST / np.sqrt(one)
    sizes = shares.sum(axis=0) + 1
    return SenseWords(bags.lemmas, evidence - evidence.mean(axis=1, keepdims=True), np.log(sizes / sizes.sum()))


def weigh_senses(model: SenseWords, bags: Bags) -> Weights:
    """Each context's probabilities. It abstains unless one of its words speaks for the likeliest sense."""
    if not model.lemmas and len(model.prior) == 1:
        return Weights.from_labels(np.zeros(bags.n_contexts, np.int32), 1)
    evidence, is_known = model.evidence_for(bags.lemmas)
    scores = bags.by_context(evidence) / np.sqrt(bags.by_context(is_known[:, None]).clip(1e-12)) + model.prior
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    support = bags.by_context((evidence >= 0) * is_known[:, None])
    has_evidence = np.take_along_axis(support, scores.argmax(axis=1)[:, None], axis=1) > 0
    return Weights.from_dense(odds / odds.sum(axis=1, keepdims=True) * has_evidence)


def regroup(bags: Bags, labels: Ints, n_rounds: int, *, fewest: float) -> Ints:
    """Let each context choose its group anew, by what all the others say of its words. Some must have a group.

    The rounds end before a group would have under `fewest` members. If that is 0, empty groups are dropped.
    """
    shares, weight, has_words = one_hot(labels), bags.weight / bags.weight.mean(), np.diff(bags.offsets) > 0
    for _ in range(n_rounds):
        _reassign(bags.offsets, bags.lemma, weight, len(bags.lemmas), shares)
        top = shares.argmax(axis=1)
        sizes = np.bincount(top[has_words], minlength=shares.shape[1])
        if sizes.min() < fewest:
            break
        labels = np.where(has_words, (sizes > 0).cumsum()[top] - 1, -1)
    return labels


def prune(bags: Bags, labels: Ints, is_pruned: Flags, *, fewest: float) -> Ints:
    """Like `regroup`, but contexts only leave the groups that are pruned: those that do not clearly belong there."""
    weight = bags.weight / bags.weight.mean()
    for _ in range(PRUNINGS):
        shares = one_hot(labels)
        _reassign(bags.offsets, bags.lemma, weight, len(bags.lemmas), shares)
        chosen = (shares / np.where(is_pruned, ODDS_TO_STAY, 1)).argmax(axis=1)
        moved = np.where(is_pruned[labels] & (labels >= 0), chosen, labels)
        if np.bincount(moved[moved >= 0], minlength=len(is_pruned)).min() < fewest:
            break
        labels = moved
    return labels


@kernel
def _reassign(offsets: Ints, lemma: Ints, weight: Floats, n_lemmas: int, shares: Floats) -> None:
    """One pass of collapsed variational Bayes (CVB0), which updates `shares` in place."""
    n_contexts, n_senses = shares.shape
    counts = np.full((n_lemmas, n_senses), SMOOTHING)
    totals, sizes, scores = np.full(n_senses, SMOOTHING * n_lemmas), np.ones(n_senses), np.empty(n_senses)

    def count(context: int, sign: int) -> float:
        length = 0.0
        for entry in range(offsets[context], offsets[context + 1]):
            word, amount = np.uint64(lemma[entry]), sign * weight[entry]
            length += weight[entry]
            for sense in range(n_senses):
                counts[word, sense] += amount * shares[context, sense]
        for sense in range(n_senses):
            sizes[sense] += sign * shares[context, sense]
            totals[sense] += sign * length * shares[context, sense]
        return length

    for context in range(n_contexts):
        count(context, 1)
    for context in range(n_contexts):
        if offsets[context] == offsets[context + 1]:
            continue
        length, best, total = count(context, -1), -np.inf, 0.0
        for sense in range(n_senses):
            fit = -length * np.log(totals[sense])
            for entry in range(offsets[context], offsets[context + 1]):
                # Single precision is plenty, and these logarithms are most of the work.
                fit += weight[entry] * np.log(np.float32(counts[np.uint64(lemma[entry]), sense]))
            scores[sense] = TRUST * fit / np.sqrt(length) + np.log(sizes[sense])
            best = max(best, scores[sense])
        for sense in range(n_senses):
            scores[sense] = np.exp(scores[sense] - best)
            total += scores[sense]
        for sense in range(n_senses):
            shares[context, sense] = scores[sense] / total
        count(context, 1)
