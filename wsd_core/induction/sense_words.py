"""A model in which every word is evidence for or against each sense: a mixture of multinomials."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.induction.context_vectors import Bags, membership
from wsd_core.induction.hub_groups import Partition
from wsd_core.kernel import kernel
from wsd_core.weights import Weights

ROUNDS = 10
TRUST = 2.0
"""A context's words are far from independent: n of them count as TRUST * sqrt(n)."""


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
        known = {lemma: row for row, lemma in enumerate(self.lemmas)}
        rows = np.array([known.get(lemma, -1) for lemma in lemmas], dtype=np.int64)
        return np.pad(self.evidence, ((0, 1), (0, 0)))[rows], (rows >= 0).astype(float)


def learn_words(bags: Bags, labels: Ints) -> SenseWords:
    """The model of senses that are already known."""
    return _fitted(bags.recurring(), membership(labels, labels.max() + 1).T.toarray())


def refine_senses(bags: Bags, partition: Partition) -> SenseWords:
    """Let each context choose its sense anew, by what all the others say of its words.

    A sense that dwindles is dropped. Refining stops before that would leave too few.
    """
    bags = bags.recurring()
    matrix, labels = bags.matrix, partition.labels
    shares = membership(labels, labels.max() + 1).T.toarray(order="C")
    model = _fitted(bags, shares)
    for _ in range(ROUNDS if shares.shape[1] > 1 else 0):
        _reassign(matrix.indptr, matrix.indices, matrix.data / matrix.data.mean(), len(bags.lemmas), shares)
        refined = _fitted(bags, shares)
        top = weigh_senses(refined, bags).top()
        lasting = np.bincount(top[top >= 0], minlength=shares.shape[1]) >= partition.fewest_members
        if lasting.sum() < min(partition.fewest_groups, len(lasting)):
            break
        shares = np.ascontiguousarray(shares[:, lasting])
        model = refined if lasting.all() else _fitted(bags, shares)
    return model


def weigh_senses(model: SenseWords, bags: Bags) -> Weights:
    """Each context's probabilities. It abstains unless one of its words speaks for the likeliest sense."""
    if not len(model.prior):
        return Weights.from_labels(np.full(bags.matrix.shape[0], -1), 0)
    evidence, is_known = model.evidence_for(bags.lemmas)
    scores = bags.matrix @ evidence / np.sqrt(np.maximum(bags.matrix @ is_known, 1e-12))[:, None] + model.prior
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    support = bags.matrix @ ((evidence >= 0) * is_known[:, None])
    has_evidence = np.take_along_axis(support, scores.argmax(axis=1)[:, None], axis=1) > 0
    return Weights.from_dense(odds / odds.sum(axis=1, keepdims=True) * has_evidence)


def _fitted(bags: Bags, shares: Floats) -> SenseWords:
    """Add-one smoothing, where one is what an occurrence weighs on average."""
    one = bags.matrix.data.mean() if bags.matrix.nnz else 1.0
    counts = bags.matrix.T @ shares + one
    evidence = np.log(counts / counts.sum(axis=0)) * TRUST / np.sqrt(one)
    evidence -= evidence.sum(axis=1, keepdims=True) / max(shares.shape[1], 1)
    sizes = shares.sum(axis=0) + 1
    return SenseWords(bags.lemmas, evidence, np.log(sizes / sizes.sum()))


@kernel
def _reassign(offsets: Ints, lemma: Ints, weight: Floats, n_lemmas: int, shares: Floats) -> None:
    """One pass of collapsed variational Bayes (CVB0), which updates `shares` in place."""
    n_contexts, n_senses = shares.shape
    counts = np.ones((n_lemmas, n_senses))
    totals, sizes, scores = np.full(n_senses, float(n_lemmas)), np.ones(n_senses), np.empty(n_senses)

    def count(context: int, sign: int) -> None:
        for sense in range(n_senses):
            share = sign * shares[context, sense]
            sizes[sense] += share
            for entry in range(offsets[context], offsets[context + 1]):
                counts[lemma[entry], sense] += share * weight[entry]
                totals[sense] += share * weight[entry]

    for context in range(n_contexts):
        count(context, 1)
    for context in range(n_contexts):
        if offsets[context] == offsets[context + 1]:
            continue
        count(context, -1)
        best, total = -np.inf, 0.0
        for sense in range(n_senses):
            length, fit = 0.0, 0.0
            for entry in range(offsets[context], offsets[context + 1]):
                length += weight[entry]
                fit += weight[entry] * np.log(counts[lemma[entry], sense] / totals[sense])
            scores[sense] = TRUST * fit / np.sqrt(length) + np.log(sizes[sense])
            best = max(best, scores[sense])
        for sense in range(n_senses):
            scores[sense] = np.exp(scores[sense] - best)
            total += scores[sense]
        for sense in range(n_senses):
            shares[context, sense] = scores[sense] / total
        count(context, 1)
