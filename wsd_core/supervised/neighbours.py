"""k-NN: contexts as vectors of root classes, whose nearest training contexts vote for one or two senses."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Contexts, Training
from wsd_core.kernel import kernel
from wsd_core.supervised.features import bag, distances, idf_weighted, shared_numbers, unit_rows
from wsd_core.text.lexicon import root_classes
from wsd_core.text.tags import PartOfSpeech
from wsd_core.text.tokens import Tokens
from wsd_core.weights import DECIMALS, Weights

UNASSIGNABLE = "U"
SECOND_ANSWER_RULES = ("published", "voted", "tied", "never")


class Examples(NamedTuple):
    """The training contexts that can be neighbours, and what they may vote for."""

    rows: Ints
    test: slice
    senses: Ints
    """The senses that can be answered, as places in `training.senses`."""
    first_tags: Floats
    all_tags: Floats
    """Two ways to share out a vote, each with a row per example and a column per answerable sense."""


class Neighbours(NamedTuple):
    """A row per test context, nearest first."""

    examples: Ints
    similarities: Floats


def choose_examples(training: Training, *, u_as_sense: bool) -> Examples:
    """Unless `U` is a sense, strike it from the tags, and leave out the contexts that have no other."""
    is_sense = np.array([u_as_sense or sense != UNASSIGNABLE for sense in training.senses], dtype=np.bool_)
    entries = np.flatnonzero(is_sense[training.tags])
    rows, firsts = np.unique(training.offsets.searchsorted(entries, side="right") - 1, return_index=True)
    senses = np.flatnonzero(is_sense)
    shares = training.shares()[rows][:, senses]
    return Examples(
        rows,
        slice(training.n_train, training.n_train + training.n_test),
        senses,
        first_tags=(training.tags[entries[firsts], None] == senses).astype(float),
        all_tags=shares / shares.sum(axis=1, keepdims=True),
    )


def score_senses(neighbours: Neighbours, examples: Examples, *, all_tags: bool) -> Floats:
    """A sense scores the sum of its neighbours' similarities."""
    votes = examples.all_tags if all_tags else examples.first_tags
    scores = np.zeros((len(neighbours.examples), len(examples.senses)))
    for voters, similarities in zip(neighbours.examples.T, neighbours.similarities.T, strict=True):
        scores += similarities[:, None] * votes[voters]
    return scores.round(DECIMALS)


def answer_one_or_two(scores: Floats, examples: Examples, training: Training, *, rule: str) -> Weights:
    """The best sense (ties: the most frequent), and the second best too where `rule` finds it close."""
    answers = np.zeros((len(scores), len(training.senses)))
    if len(examples.senses):
        ranking = np.argsort(-scores, axis=1, kind="stable")
        rows = np.arange(len(scores))
        answers[rows, examples.senses[ranking[:, 0]]] = 1
        if len(examples.senses) > 1 and rule != "never":
            close = _is_close(np.take_along_axis(scores, ranking, axis=1), rule)
            answers[rows[close, None], examples.senses[ranking[close, :2]]] = 0.5
    return Weights.from_dense(answers)


def sense_votes(scores: Floats, examples: Examples, training: Training) -> Weights:
    """The scores themselves, which tell the better of two answers. Where all are 0, every sense ties."""
    votes = np.zeros((examples.test.stop, len(training.senses)))
    votes[examples.test, examples.senses] = np.where(scores.any(axis=1, keepdims=True), scores, 1)
    return Weights.from_dense(votes)


def _is_close(ranked: Floats, rule: str) -> Ints:
    best, second, lowest = ranked[:, 0], ranked[:, 1], ranked[:, -1]
    margin = 0 if rule == "tied" else (best - lowest) / (ranked.shape[1] - 1)
    close = (best - second - margin).round(DECIMALS) <= 0
    return np.flatnonzero(close if rule == "published" else close & (second > 0))


def number_roots(tokens: list[Tokens], contexts: list[Contexts]) -> list[Ints]:
    """Per target word, a number for each token, which words with the same root share.

    It is the lemma that is stemmed: on its own, the Romanian stemmer parts nucleu, nucleul and nuclee.
    """
    by_word, lemmas = shared_numbers([word.lemmas for word in tokens])
    (classes,), _ = shared_numbers([root_classes(lemmas, contexts[0].language) if lemmas else []])
    return [
        np.unique(classes[own], return_inverse=True)[1].astype(np.int32)[word.lemma]
        for word, own in zip(tokens, by_word, strict=True)
    ]


def root_vectors(tokens: Tokens, roots: Ints, *, window: int, tfidf: bool) -> csr_array:
    """Count all the words within `window` tokens of the target (0: anywhere), and scale to unit length."""
    kept = tokens.pos != PartOfSpeech.PUNCTUATION
    if window:
        kept &= distances(tokens) <= window
    counts = bag(tokens, roots, kept)
    return unit_rows(idf_weighted(counts) if tfidf else counts)


def find_neighbours(vectors: csr_array, examples: Examples, *, k: Ints) -> tuple[list[Neighbours], Ints]:
    """The k nearest examples by cosine (ties: the earlier). Every k takes a prefix of one ranking."""
    sizes, index = np.unique(np.minimum(k, len(examples.rows)), return_inverse=True)
    postings = vectors[examples.rows].tocsc()
    nearest, similarities = _nearest(
        (vectors.indptr[examples.test.start : examples.test.stop + 1], vectors.indices, vectors.data),
        (postings.indptr, postings.indices.astype(np.uint32), postings.data),
        len(examples.rows),
        int(sizes[-1]),
    )
    return [Neighbours(nearest[:, :size], similarities[:, :size]) for size in sizes], index


@kernel
def _nearest(
    queries: tuple[Ints, Ints, Floats], postings: tuple[Ints, Ints, Floats], n_examples: int, k: int
) -> tuple[Ints, Floats]:
    """One row of similarities at a time, so that memory does not grow with test times training contexts."""
    offsets, roots, counts = queries
    posting_offsets, posting_rows, posting_counts = postings
    nearest = np.zeros((len(offsets) - 1, k), np.int32)
    similarities = np.full(nearest.shape, -1.0)
    cosines, tie = np.zeros(n_examples, np.float64), 10.0**-DECIMALS
    for query in range(len(nearest)):
        cosines[:] = 0
        for entry in range(offsets[query], offsets[query + 1]):
            first, last, count = (
                posting_offsets[roots[entry]],
                posting_offsets[roots[entry] + 1],
                counts[entry],
            )
            rows, values = posting_rows[first:last], posting_counts[first:last]
            for posting in range(len(rows)):
                cosines[rows[posting]] += count * values[posting]
        best, bar = similarities[query], -1.0
        for example in range(n_examples):
            if cosines[example] > bar:
                rank = k - 1
                while rank and cosines[example] > best[rank - 1] + tie:
                    best[rank], nearest[query, rank] = best[rank - 1], nearest[query, rank - 1]
                    rank -= 1
                best[rank], nearest[query, rank] = cosines[example], example
                bar = best[k - 1] + tie
    return nearest, similarities
