"""The linear classifier's features: groups of unit length, each with a weight of its own.

One group is the bag of words in a latent semantic space, where a word unseen in training counts like its fellows.
"""

from hashlib import sha256
from importlib.metadata import version

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from wsd_core.arrays import Floats, scale_to_unit_rows
from wsd_core.cache import cached_arrays, digest
from wsd_core.supervised.features import (
    bag,
    collocations,
    holders,
    idf,
    idf_weighted,
    nearby,
    shared_numbers,
    unit_rows,
)
from wsd_core.text.tags import PartOfSpeech
from wsd_core.text.tokens import Tokens

DIMENSIONS = 100
MIN_CONTEXTS = 3


def feature_groups(tokens: Tokens, topics: Floats, *, decay: float) -> list[csr_array]:
    """The bag of words, the collocations of forms, those of tags, and the topics."""
    words = nearby(tokens, tokens.lemma, tokens.pos != PartOfSpeech.PUNCTUATION, decay)
    sparse = (idf_weighted(words), collocations(tokens, tokens.form), collocations(tokens, tokens.tag))
    return [*map(unit_rows, sparse), csr_array(topics)]


def weigh_groups(groups: list[csr_array], *, collocations: float, tags: float, topics: float) -> csr_array:
    """Join the groups. Each weight scales a group's inner products; the bag of words has 1."""
    scales = np.sqrt([1, collocations, tags, topics])
    return hstack([group * scale for group, scale in zip(groups, scales, strict=True) if scale], format="csr")


def topic_vectors(words: list[Tokens]) -> list[Floats]:
    """Per target word, a unit vector for each context. The space is learnt from all the words' text."""
    if not words:
        return []
    by_word, lemmas = shared_numbers([tokens.lemmas for tokens in words])
    counts, near = [], []
    for tokens, own in zip(words, by_word, strict=True):
        counts.append(bag(tokens, own[tokens.lemma], tokens.is_content))
        near.append(nearby(tokens, own[tokens.lemma], tokens.is_content, decay=1))
    for matrix in counts + near:
        matrix.resize(matrix.shape[0], len(lemmas))
    vectors = _lemma_vectors(vstack(counts, format="csr"))
    sums = [matrix @ vectors for matrix in near]
    return [_directions(rows - rows.mean(axis=0)) for rows in sums]


def _lemma_vectors(counts: csr_array) -> Floats:
    """A row per lemma, as long as its idf; zeros for one too rare to place."""
    common = np.flatnonzero(holders(counts) >= MIN_CONTEXTS)
    matrix = unit_rows(idf_weighted(counts[:, common].sqrt()))

    def decompose() -> dict[str, Floats]:
        from sklearn.utils.extmath import randomized_svd

        _, strengths, axes = randomized_svd(matrix, min(DIMENSIONS, *matrix.shape), n_iter=3, random_state=0)
        return {"places": axes.T * strengths}

    vectors = np.zeros((counts.shape[1], min(DIMENSIONS, *matrix.shape)))
    if len(common):
        content = [sha256(part.tobytes()).hexdigest() for part in (matrix.indptr, matrix.indices, matrix.data)]
        key = digest(content, DIMENSIONS, version("scikit-learn"))
        vectors[common] = _directions(cached_arrays("topics", key, decompose)["places"]) * idf(matrix)[:, None]
    return vectors


def _directions(rows: Floats) -> Floats:
    """In place. A row that is only rounding error has no direction, and becomes zeros."""
    rows[np.abs(rows).max(axis=1, initial=0) < 1e-9] = 0
    return scale_to_unit_rows(rows)
