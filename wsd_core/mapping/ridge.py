"""From any vectors to senses, by ridge regression on the training tags."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Training
from wsd_core.errors import WsdError
from wsd_core.weights import DECIMALS, Weights

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_DIRECT_UNKNOWNS = 2000
"""Beyond this, a Gram matrix costs more than conjugate gradients, whose memory grows only with the data."""


def ridge_answers(features: Floats | csr_array, training: Training, *, penalty: Floats) -> tuple[list[Weights], Ints]:
    """Answer each test context's best-scoring sense, per penalty. `features` has a row per context.

    Each sense's share of an instance's tags is regressed on the features, with an unpenalised intercept.
    Ties go to the most frequent sense, and a word with no training instance abstains.
    """
    penalties, index = np.unique(penalty, return_inverse=True)
    if penalties[0] <= 0:
        raise WsdError(f"The ridge penalty is {penalties[0]:g}, but it must be greater than 0.")
    if not training.senses:
        return [Weights.from_labels(np.full(training.n_test, -1), 0)], np.zeros_like(index)
    features = features.astype(float) if isinstance(features, np.ndarray) else features.tocsr().astype(float)
    train, test = features[: training.n_train], features[training.n_train :][: training.n_test]
    shares = training.shares()
    prior = shares.mean(axis=0)
    solve = _primal_scores if train.shape[1] < train.shape[0] else _dual_scores
    if min(train.shape) > MAX_DIRECT_UNKNOWNS:
        solve = _iterative_scores
    return [
        Weights.from_labels((scores + prior).round(DECIMALS).argmax(axis=1), len(training.senses))
        for scores in solve(train, test, shares - prior, penalties)
    ], index


def _primal_scores(
    train: Floats | csr_array, test: Floats | csr_array, targets: Floats, penalties: Floats
) -> list[Floats]:
    """An unknown per feature. The products are centred, so that sparse features stay sparse."""
    mean = np.asarray(train.mean(axis=0)).ravel()
    gram = _gram(train.T) - len(targets) * np.outer(mean, mean)
    return [test @ slopes - mean @ slopes for slopes in _solutions(gram, train.T @ targets, penalties)]


def _dual_scores(
    train: Floats | csr_array, test: Floats | csr_array, targets: Floats, penalties: Floats
) -> list[Floats]:
    """An unknown per training context. Each solution sums to zero, like the centred targets."""
    gram = _gram(train)
    mean = gram.mean(axis=0)
    gram -= mean
    gram -= (mean - mean.mean())[:, None]
    return [test @ (train.T @ duals) - mean @ duals for duals in _solutions(gram, targets, penalties)]


def _iterative_scores(
    train: Floats | csr_array, test: Floats | csr_array, targets: Floats, penalties: Floats
) -> list[Floats]:
    """The dual system again, solved for all senses at once without ever forming its matrix."""
    from scipy.sparse.linalg import LinearOperator, cg

    def times(flat: Floats, penalty: float) -> Floats:
        duals = flat.reshape(targets.shape)
        fitted = train @ (train.T @ (duals - duals.mean(axis=0)))
        return (fitted - fitted.mean(axis=0) + penalty * duals).ravel()

    mean, scores = np.asarray(train.mean(axis=0)).ravel(), []
    for penalty in penalties:
        system = LinearOperator((targets.size, targets.size), partial(times, penalty=penalty), dtype=float)
        duals, unfinished = cg(system, targets.ravel(), rtol=1e-8, maxiter=10_000)
        if unfinished:
            raise WsdError(f"Ridge regression does not converge with the penalty {penalty:g}. Raise it.")
        slopes = train.T @ duals.reshape(targets.shape)
        scores.append(test @ slopes - mean @ slopes)
    return scores


def _solutions(gram: Floats, right: Floats, penalties: Floats) -> list[Floats]:
    diagonal = gram.diagonal().copy()
    solutions = []
    for penalty in penalties:
        np.fill_diagonal(gram, diagonal + penalty)
        solutions.append(np.linalg.solve(gram, right))
    return solutions


def _gram(rows: Floats | csr_array) -> Floats:
    if isinstance(rows, np.ndarray):
        return rows @ rows.T
    # Columns that many rows hold are multiplied far faster as a dense block.
    columns = rows.tocsc()
    is_common = np.diff(columns.indptr) > columns.shape[0] / 8
    common, rare = columns[:, is_common].toarray(), columns[:, ~is_common]
    return common @ common.T + (rare @ rare.T).toarray()
