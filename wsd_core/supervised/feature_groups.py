"""The linear classifier's features: groups of unit length, each with a weight of its own.

One group is the bag of words in a latent semantic space, where a word unseen in training counts like its fellows.
What the columns mean is learnt apart from filling them, so that a saved tagger can fill them for new text.
"""

from hashlib import sha256
from importlib.metadata import version
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from wsd_core.arrays import Floats, Ints
from wsd_core.cache import cached_arrays, digest
from wsd_core.induction.context_vectors import Bags
from wsd_core.mapping.ridge import Joined, Matrix
from wsd_core.supervised.features import (
    COLLOCATIONS,
    bag,
    collocation_keys,
    collocation_rows,
    holders,
    idf,
    idf_weighted,
    nearby,
    places_in,
    shared_numbers,
    unit_rows,
)
from wsd_core.text.tags import PartOfSpeech
from wsd_core.text.tokens import Tokens

DIMENSIONS = 100
MIN_CONTEXTS = 3


class Lexicon(NamedTuple):
    """The columns of the sparse groups."""

    lemmas: tuple[str, ...]
    idf: Floats
    """Per lemma, and last for any other."""
    forms: tuple[str, ...]
    form_keys: Ints
    tags: tuple[str, ...]
    tag_keys: Ints


class Space(NamedTuple):
    """A latent semantic space. A context lies in the direction of its content words' sum, seen from `centre`."""

    lemmas: tuple[str, ...]
    vectors: Floats
    decay: float
    centre: Floats

    def sums(self, tokens: Tokens) -> Floats:
        columns = places_in(self.lemmas, tokens.lemmas)
        near = nearby(tokens, tokens.is_content, self.decay, np.where(columns < len(self.lemmas), columns, -1))
        return Bags(self.lemmas, near.indptr, near.indices, near.data).by_context(self.vectors)


def learn_lexicon(tokens: Tokens) -> Lexicon:
    counts = _words(tokens, decay=0)
    counts.resize(counts.shape[0], len(tokens.lemmas) + 1)
    form_keys = np.unique(collocation_keys(tokens, tokens.form, len(tokens.forms) + 1))
    tag_keys = np.unique(collocation_keys(tokens, tokens.tag, len(tokens.tags) + 1))
    return Lexicon(tokens.lemmas, idf(counts), tokens.forms, form_keys, tokens.tags, tag_keys)


def feature_groups(tokens: Tokens, lexicon: Lexicon, topics: Floats, *, decay: float) -> list[Matrix]:
    """The bag of words, the collocations of forms, those of tags, and the topics."""

    def collocations(values: Ints, own: tuple[str, ...], known: tuple[str, ...], keys: Ints) -> csr_array:
        found = collocation_keys(tokens, values, len(known) + 1, places_in(known, own))
        return collocation_rows(tokens, found, keys) / np.sqrt(len(COLLOCATIONS))

    near = _words(tokens, decay)
    # Unknown words share the last column, which no training context has: they only lengthen the row.
    columns = places_in(lexicon.lemmas, tokens.lemmas).astype(near.indptr.dtype).take(near.indices)
    near.data *= lexicon.idf.take(columns)
    words = csr_array((near.data, columns, near.indptr), (near.shape[0], len(lexicon.idf)))
    return [
        unit_rows(words),
        collocations(tokens.form, tokens.forms, lexicon.forms, lexicon.form_keys),
        collocations(tokens.tag, tokens.tags, lexicon.tags, lexicon.tag_keys),
        topics,
    ]


def weigh_groups(groups: list[Matrix], *, collocations: float, tags: float, topics: float) -> Joined:
    """The bag of words has the weight 1."""
    return Joined(*zip(groups, (1, collocations, tags, topics), strict=True))


def learn_topics(words: list[Tokens]) -> list[Space]:
    """Per target word, its part of one space that is learnt from all the words' text."""
    if not words:
        return []
    by_word, lemmas = shared_numbers([tokens.lemmas for tokens in words])
    counts = [bag(tokens, own[tokens.lemma], tokens.is_content) for tokens, own in zip(words, by_word, strict=True)]
    for matrix in counts:
        matrix.resize(matrix.shape[0], len(lemmas))
    bags = vstack(counts, format="csr").sqrt()
    vectors = _directions(lemma_places(bags, DIMENSIONS, MIN_CONTEXTS)) * idf(bags)[:, None]
    spaces = [space_of(tokens.lemmas, vectors[own], decay=1) for tokens, own in zip(words, by_word, strict=True)]
    return [space._replace(centre=space.sums(tokens).mean(axis=0)) for space, tokens in zip(spaces, words, strict=True)]


def space_of(lemmas: tuple[str, ...], vectors: Floats, decay: float) -> Space:
    placed = vectors.any(axis=1)
    return Space(tuple(compress(lemmas, placed)), vectors[placed].astype(np.float32), decay, np.zeros(vectors.shape[1]))


def place_contexts(space: Space, tokens: Tokens) -> Floats:
    sums = space.sums(tokens)
    sums -= space.centre
    return _directions(sums)


def lemma_places(bags: csr_array, dimensions: int, min_contexts: int) -> Floats:
    """Each lemma's place on the main axes, which are as long as their singular values. A rare one has zeros."""
    common = np.flatnonzero(holders(bags) >= min_contexts)
    matrix = unit_rows(idf_weighted(bags[:, common]))
    dimensions = min(dimensions, *matrix.shape)

    def decompose() -> dict[str, Floats]:
        from sklearn.utils.extmath import randomized_svd

        _, strengths, axes = randomized_svd(matrix, dimensions, n_iter=3, random_state=0)
        return {"places": axes.T * strengths}

    places = np.zeros((bags.shape[1], dimensions))
    if len(common):
        content = [sha256(part.tobytes()).hexdigest() for part in (matrix.indptr, matrix.indices, matrix.data)]
        places[common] = cached_arrays("topics", digest(content, dimensions, version("scikit-learn")), decompose)[
            "places"
        ]
    return places


def _words(tokens: Tokens, decay: float) -> csr_array:
    return nearby(tokens, tokens.pos != PartOfSpeech.PUNCTUATION.value, decay)


def _directions(rows: Floats) -> Floats:
    """In place. A row that is only rounding error has no direction, and becomes zeros."""
    lengths = np.sqrt(np.vecdot(rows, rows))
    rows /= np.where(lengths < 1e-9, np.inf, lengths)[:, None]
    return rows
