"""What contexts are about: their weighted words, and their place in a latent semantic space."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints, scale_to_unit_rows
from wsd_core.kernel import kernel
from wsd_core.text.tokens import ContentWords

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DECAY = 0.4
DIMENSIONS, SPARE_DIMENSIONS = 20, 8
STRETCH = 2.5


class Bags(NamedTuple):
    """A sparse matrix with a row per context: row i has the columns `lemma[offsets[i]:offsets[i + 1]]`.

    It is plain arrays because on a word of a few contexts, SciPy's checks cost far more than the arithmetic.
    """

    lemmas: tuple[str, ...]
    offsets: Ints
    lemma: Ints
    weight: Floats

    @classmethod
    def of(cls, lemmas: tuple[str, ...], matrix: Any) -> Bags:
        """From a dense or a sparse matrix."""
        from scipy.sparse import csr_array

        rows = csr_array(matrix, dtype=float)
        return cls(lemmas, rows.indptr.astype(np.int64), rows.indices.astype(np.int64), rows.data)

    @property
    def matrix(self) -> csr_array:
        """A copy, since SciPy sorts a row's entries in place."""
        from scipy.sparse import csr_array

        return csr_array((self.weight, self.lemma, self.offsets), (self.n_contexts, len(self.lemmas)), copy=True)

    @property
    def n_contexts(self) -> int:
        return len(self.offsets) - 1

    @property
    def context(self) -> Ints:
        """Each entry's row."""
        return np.arange(self.n_contexts).repeat(self.offsets[1:] - self.offsets[:-1])

    @property
    def frequency(self) -> Ints:
        """Per lemma, the contexts that hold it."""
        return np.bincount(self.lemma, minlength=len(self.lemmas))

    def by_context(self, per_lemma: Floats) -> Floats:
        """`matrix @ per_lemma`"""
        return _product(*self[1:], np.ascontiguousarray(per_lemma), self.n_contexts, False)

    def by_lemma(self, per_context: Floats) -> Floats:
        """`matrix.T @ per_context`"""
        return _product(*self[1:], np.ascontiguousarray(per_context), len(self.lemmas), True)

    def recurring(self) -> Bags:
        """Without the words of a single context, which link it to no other."""
        recurs = self.frequency > 1
        kept = recurs[self.lemma].nonzero()[0]
        lemmas = tuple(map(self.lemmas.__getitem__, recurs.nonzero()[0].tolist()))
        return Bags(lemmas, kept.searchsorted(self.offsets), recurs.cumsum()[self.lemma[kept]] - 1, self.weight[kept])

    def tf_idf(self, power: float = 1) -> Bags:
        """Rows of length 1, in which a word's weight is multiplied by that power of its inverse document frequency."""
        weight = self.weight * (np.log((self.n_contexts + 1) / self.frequency.clip(1)) ** power)[self.lemma]
        context = self.context
        return self._replace(weight=weight / np.sqrt(np.bincount(context, weight * weight))[context])


def bag_words(words: ContentWords, *, decay: float = DECAY) -> Bags:
    """A word d tokens from the target weighs 1 / d ** decay. Repeats add up as squares, so each adds less."""
    squares = words.distance ** (-2.0 * decay)
    return Bags(words.lemmas, *add_repeats(words.offsets, words.lemma, squares, len(words.lemmas)))


def word_evidence(model: Any) -> Bags:
    """What each word counts for each cluster of a model that decides by words. Here, a row is a cluster."""
    return Bags.of(model.lemmas, model.by_cluster())


def embed_contexts(bags: Bags) -> Floats:
    """A unit vector per context, or zeros where it shares no word with the others.

    The axes come from two steps of subspace iteration (Halko et al. 2011), and each is stretched by a power of its
    singular value. Contexts are then alike if a short walk over shared words joins them, and the broad divisions
    outweigh the topics of single documents.
    """
    rows = bags.recurring().tf_idf()
    basis: Floats = np.random.default_rng(0).standard_normal((rows.n_contexts, DIMENSIONS + SPARE_DIMENSIONS))
    for _ in range(2):
        basis = rows.by_context(rows.by_lemma(basis))
    values, axes = _principal_axes(basis)
    basis = basis @ (axes / values)
    values, axes = _principal_axes(rows.by_lemma(basis))
    return scale_to_unit_rows(basis @ (axes * values**STRETCH)[:, :DIMENSIONS])


def _principal_axes(matrix: Floats) -> tuple[Floats, Floats]:
    """The singular values that are more than rounding error, largest first, and their right singular vectors."""
    squares, axes = np.linalg.eigh(matrix.T @ matrix)
    kept = (squares > 1e-13 * squares.max(initial=0)).nonzero()[0][::-1]
    return np.sqrt(squares[kept]), axes[:, kept]


def membership(labels: Ints, n_labels: int) -> csr_array:
    """A row per label, with a 1 for each context that has it. A negative label is none."""
    from scipy.sparse import csr_array

    members = np.flatnonzero(labels >= 0)
    return csr_array((np.ones(len(members)), (labels[members], members)), (n_labels, len(labels)))


def one_hot(labels: Ints) -> Floats:
    """`membership`, dense and with a row per context, for a few labels."""
    return (labels[:, None] == np.arange(labels.max(initial=-1) + 1)).astype(float)


@kernel
def add_repeats(offsets: Ints, lemma: Ints, squares: Floats, n_lemmas: int) -> tuple[Ints, Ints, Floats]:
    """Offsets, lemmas and weights, with each lemma once in a context: the root of the sum of its `squares`."""
    rows, columns, weight = np.zeros(len(offsets), np.int64), np.empty(len(lemma), np.int64), np.zeros(len(lemma))
    place, size = np.zeros(n_lemmas, np.int64), 0
    for context in range(len(offsets) - 1):
        for token in range(offsets[context], offsets[context + 1]):
            if place[lemma[token]] <= rows[context]:
                columns[size], place[lemma[token]] = lemma[token], size + 1
                size += 1
            weight[place[lemma[token]] - 1] += squares[token]
        rows[context + 1] = size
    return rows, columns[:size], np.sqrt(weight[:size], weight[:size])


@kernel
def _product(offsets: Ints, lemma: Ints, weight: Floats, dense: Floats, n_rows: int, transposed: bool) -> Floats:
    product = np.zeros((n_rows, dense.shape[1]))
    for context in range(len(offsets) - 1):
        for entry in range(offsets[context], offsets[context + 1]):
            target, source = (lemma[entry], context) if transposed else (context, lemma[entry])
            factor = weight[entry]
            for column in range(dense.shape[1]):
                product[target, column] += factor * dense[source, column]
    return product
