"""From any vectors to senses, by ridge regression on the training tags."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Training
from wsd_core.errors import WsdError
from wsd_core.weights import DECIMALS, Weights

if TYPE_CHECKING:
    from scipy.sparse import csr_array

type Matrix = Floats | csr_array
type Features = Matrix | Joined

MAX_DIRECT_UNKNOWNS = 2000
"""Beyond this, a Gram matrix costs more than conjugate gradients, whose memory grows only with the data."""
SHARPNESS = 6.0
"""The factor on scores under which their softmax comes close to the chance of being right."""


class Joined:
    """Groups of features side by side, each with a weight that scales its inner products.

    They are copied into one matrix only to learn from. To answer new text, that would take longer than the answers.
    """

    def __init__(self, *groups: tuple[Features, float]) -> None:
        self._groups = [(group, np.sqrt(weight)) for group, weight in groups if weight]
        self._ends = np.cumsum([group.shape[1] for group, _ in self._groups])
        self.shape: tuple[int, int] = groups[0][0].shape[0], int(self._ends[-1])

    def __matmul__(self, slopes: Floats) -> Floats:
        parts = zip(self._groups, np.split(slopes, self._ends[:-1]), strict=True)
        return np.sum([group @ (own * scale) for (group, scale), own in parts], axis=0)

    @cached_property
    def matrix(self) -> csr_array:
        from scipy.sparse import csr_array, hstack

        parts = [
            csr_array(group.matrix if isinstance(group, Joined) else group) * scale for group, scale in self._groups
        ]
        return hstack(parts, format="csr")


class Ridge(NamedTuple):
    slopes: Floats
    """A row per feature and a column per sense."""
    intercept: Floats

    def scores(self, features: Features) -> Floats:
        return (features @ self.slopes + self.intercept).round(DECIMALS)


def ridge_answers(features: Features, training: Training, *, penalty: Floats) -> tuple[list[Weights], Ints]:
    """Answer each test context's best-scoring sense, per penalty. `features` has a row per context.

    Ties go to the most frequent sense, and a word with no training instance abstains.
    """
    ridges, index = learn_ridges(features, training, penalty=penalty)
    test = _rows(features, training.n_train, training.n_train + training.n_test)
    labels = [
        ridge.scores(test).argmax(axis=1) if training.senses else np.full(training.n_test, -1) for ridge in ridges
    ]
    return [Weights.from_labels(own, len(training.senses)) for own in labels], index


def learn_ridges(features: Features, training: Training, *, penalty: Floats) -> tuple[list[Ridge], Ints]:
    """Regress each sense's share of an instance's tags on the features, once for each distinct penalty."""
    if not training.senses:
        return [Ridge(np.zeros((features.shape[1], 0)), np.zeros(0))], np.zeros(len(penalty), np.int64)
    penalties, index = np.unique(penalty, return_inverse=True)
    return fit_ridges(_rows(features, 0, training.n_train), training.shares(), penalties), index


def sense_probabilities(ridge: Ridge, features: Features) -> Weights:
    odds = np.exp(SHARPNESS * ridge.scores(features))
    return Weights.from_dense(odds / odds.sum(axis=1, keepdims=True))


def fit_ridges(train: Matrix, targets: Floats, penalties: Floats, weights: Floats | None = None) -> list[Ridge]:
    """Least squares with an unpenalised intercept, in which each row counts by its weight."""
    if penalties.min() <= 0:
        raise WsdError(f"The ridge penalty is {penalties.min():g}, but it must be greater than 0.")
    roots = np.ones(len(targets)) if weights is None else np.sqrt(weights)
    shares = roots**2 / (roots @ roots)
    mean, prior = train.T @ shares, shares @ targets
    solve = _primal if train.shape[1] < train.shape[0] else _dual
    if min(train.shape) > MAX_DIRECT_UNKNOWNS:
        solve = _iterative
    if weights is not None:
        train = train * roots[:, None]
    # Centring would fill a sparse matrix, so the solvers project this direction out of its products instead.
    constant = roots / np.linalg.norm(roots)
    solutions = solve(train, (targets - prior) * roots[:, None], constant, penalties)
    return [Ridge(slopes, prior - mean @ slopes) for slopes in solutions]


def _rows(features: Features, start: int, stop: int) -> Matrix:
    features = features.matrix if isinstance(features, Joined) else features
    return (features if isinstance(features, np.ndarray) else features.tocsr())[start:stop].astype(float)


def _primal(train: Matrix, targets: Floats, constant: Floats, penalties: Floats) -> Iterator[Floats]:
    """An unknown per feature."""
    along = train.T @ constant
    return _solutions(_gram(train.T) - np.outer(along, along), train.T @ targets, penalties)


def _dual(train: Matrix, targets: Floats, constant: Floats, penalties: Floats) -> Iterator[Floats]:
    """An unknown per training context."""
    gram = _gram(train)
    gram -= np.outer(constant, constant @ gram)
    gram -= np.outer(gram @ constant, constant)
    return (train.T @ duals for duals in _solutions(gram, targets, penalties))


def _iterative(train: Matrix, targets: Floats, constant: Floats, penalties: Floats) -> Iterator[Floats]:
    """The dual system again, solved for all senses at once without ever forming its matrix."""
    from scipy.sparse.linalg import LinearOperator, cg

    def centred(columns: Floats) -> Floats:
        return columns - np.outer(constant, constant @ columns)

    def times(flat: Floats, penalty: float) -> Floats:
        duals = flat.reshape(targets.shape)
        return (centred(train @ (train.T @ centred(duals))) + penalty * duals).ravel()

    for penalty in penalties:
        system = LinearOperator((targets.size, targets.size), partial(times, penalty=penalty), dtype=float)
        duals, unfinished = cg(system, targets.ravel(), rtol=1e-8, maxiter=10_000)
        if unfinished:
            raise WsdError(f"Ridge regression does not converge with the penalty {penalty:g}. Raise it.")
        yield train.T @ duals.reshape(targets.shape)


def _solutions(gram: Floats, right: Floats, penalties: Floats) -> Iterator[Floats]:
    diagonal = gram.diagonal().copy()
    for penalty in penalties:
        np.fill_diagonal(gram, diagonal + penalty)
        yield np.linalg.solve(gram, right)


def _gram(rows: Matrix) -> Floats:
    if isinstance(rows, np.ndarray):
        return rows @ rows.T
    # Columns that many rows hold are multiplied far faster as a dense block.
    columns = rows.tocsc()
    is_common = np.diff(columns.indptr) > columns.shape[0] / 8
    common, rare = columns[:, is_common].toarray(), columns[:, ~is_common]
    return common @ common.T + (rare @ rare.T).toarray()
