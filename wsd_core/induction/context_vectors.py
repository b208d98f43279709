"""What contexts are about: their weighted words, and their place in a latent semantic space."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints, scale_to_unit_rows
from wsd_core.text.tokens import ContentWords
from wsd_core.threads import one_blas_thread

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DECAY = 0.4
DIMENSIONS = 20
TINY = 1e-9
"""A length below this is rounding error, and has no direction to keep."""


class Bags(NamedTuple):
    """A row per context and a column per lemma."""

    lemmas: tuple[str, ...]
    matrix: csr_array

    @classmethod
    def of(cls, lemmas: tuple[str, ...], matrix: Any) -> Bags:
        """From a dense or a sparse matrix."""
        from scipy.sparse import csr_array

        return cls(lemmas, csr_array(matrix))

    @property
    def frequency(self) -> Ints:
        """Per lemma, the contexts that hold it."""
        return np.bincount(self.matrix.indices, minlength=len(self.lemmas))

    def recurring(self) -> Bags:
        """Without the words of a single context, which link it to no other."""
        kept = np.flatnonzero(self.frequency > 1)
        return Bags(tuple(map(self.lemmas.__getitem__, kept.tolist())), self.matrix[:, kept])


def bag_words(words: ContentWords, *, decay: float = DECAY) -> Bags:
    """A word d tokens from the target weighs 1 / d ** decay. Repeats add up as squares, so each adds less."""
    from scipy.sparse import csr_array

    shape = len(words.offsets) - 1, len(words.lemmas)
    rows = np.repeat(np.arange(shape[0]), np.diff(words.offsets))
    return Bags(words.lemmas, csr_array((words.distance ** (-2.0 * decay), (rows, words.lemma)), shape).sqrt())


def word_evidence(model: Any) -> Bags:
    """What each word counts for each cluster of a model that decides by words. Here, a row is a cluster."""
    return Bags.of(model.lemmas, model.by_cluster())


@one_blas_thread()
def embed_contexts(bags: Bags) -> Floats:
    """A unit vector per context, or zeros where it shares no word with the others.

    Each axis is stretched by its squared singular value. Contexts are then alike if a short walk over shared
    words joins them, and the broad divisions outweigh the topics of single documents.
    """
    from scipy.sparse import diags_array

    bags = bags.recurring()
    n_contexts = bags.matrix.shape[0]
    matrix = bags.matrix @ diags_array(np.log((n_contexts + 1) / bags.frequency))
    matrix = diags_array(1 / np.sqrt((matrix * matrix).sum(axis=1)).clip(TINY)) @ matrix
    if min(matrix.shape) <= 2 * DIMENSIONS:
        _, values, axes = np.linalg.svd(matrix.toarray(), full_matrices=False)
    else:
        from scipy.sparse.linalg import svds

        _, values, axes = svds(matrix, DIMENSIONS, tol=0.03, rng=0)
    vectors = matrix @ (axes[:DIMENSIONS].T * values[:DIMENSIONS] ** 2)
    return scale_to_unit_rows(vectors * (np.linalg.norm(vectors, axis=1, keepdims=True) > TINY))


def membership(labels: Ints, n_labels: int) -> csr_array:
    """A row per label, with a 1 for each context that has it. A negative label is none."""
    from scipy.sparse import csr_array

    members = np.flatnonzero(labels >= 0)
    return csr_array((np.ones(len(members)), (labels[members], members)), (n_labels, len(labels)))
