"""Contexts as sparse rows, of the words that they hold and of the words beside the target."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, repeat

import numpy as np
from scipy.sparse import csr_array

from wsd_core.arrays import Flags, Floats, Ints
from wsd_core.induction.context_vectors import add_repeats
from wsd_core.kernel import kernel
from wsd_core.text.tokens import Tokens

COLLOCATIONS = ((0,), (-2,), (-1,), (1,), (2,), (-2, -1), (-1, 0), (-1, 1), (0, 1), (1, 2))
"""Places relative to the target, which is 0."""


def shared_numbers(vocabularies: list[Sequence[str]]) -> tuple[list[Ints], list[str]]:
    """Each vocabulary as places in their union, and that union."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    return [np.fromiter(map(numbers.__getitem__, own), np.int32) for own in vocabularies], list(numbers)


def places_in(known: Sequence[str], wanted: Sequence[str]) -> Ints:
    """Each wanted word's place among the known ones, or the place after the last."""
    if known is wanted:
        return np.arange(len(known), dtype=np.int32)
    return np.fromiter(map(dict(zip(known, count())).get, wanted, repeat(len(known))), np.int32, len(wanted))


def distances(tokens: Tokens) -> Ints:
    """How far each token is from its context's target. It is 1 throughout a context that shows none."""
    sizes = np.diff(tokens.offsets)
    gaps = np.abs(np.arange(len(tokens.form)) - np.repeat(tokens.offsets[:-1] + tokens.heads, sizes))
    return np.where(np.repeat(tokens.heads < 0, sizes), 1, gaps)


def bag(tokens: Tokens, columns: Ints, kept: Flags) -> csr_array:
    """Per context and column, the number of the kept tokens. Arrays are per token."""
    places = np.flatnonzero(kept)
    values = np.ones(len(places))
    shape = (len(tokens.heads), int(columns.max(initial=0)) + 1)
    # Transposing orders the entries in linear time, after which repeats are neighbours.
    by_column = csr_array((values, columns[places], places.searchsorted(tokens.offsets)), shape=shape).tocsc()
    by_column.sum_duplicates()
    return by_column.tocsr()


def nearby(tokens: Tokens, kept: Flags, decay: float, columns: Ints | None = None) -> csr_array:
    """A bag of lemmas in which a token counts for distance ** -decay, and repeats are damped by a square root.

    `columns` has each lemma's column, or -1 to leave it out. A row's entries are in the order of its text.
    """
    columns = np.arange(len(tokens.lemmas), dtype=np.int32) if columns is None else columns
    by_distance = np.maximum(np.arange(np.diff(tokens.offsets).max(initial=0) + 1), 1.0) ** -decay
    width = int(columns.max(initial=0)) + 1
    around = _around_target(tokens.offsets, tokens.heads, tokens.lemma, kept, columns, by_distance)
    offsets, column, weight = add_repeats(*around, width)
    return csr_array((weight, column, offsets), shape=(len(tokens.heads), width))


@kernel
def _around_target(
    offsets: Ints, heads: Ints, lemma: Ints, kept: Flags, columns: Ints, by_distance: Floats
) -> tuple[Ints, Ints, Floats]:
    rows, column, weight = np.zeros(len(offsets), np.int32), np.empty(len(lemma), np.int32), np.empty(len(lemma))
    size = 0
    for context in range(len(heads)):
        for token in range(offsets[context], offsets[context + 1]):
            distance = 1 if heads[context] < 0 else abs(token - offsets[context] - heads[context])
            column[size], weight[size] = columns[lemma[token]], by_distance[distance]
            size += kept[token] & (distance > 0) & (column[size] >= 0)
        rows[context + 1] = size
    return rows, column[:size], weight[:size]


def collocation_keys(tokens: Tokens, values: Ints, n_values: int, renumbered: Ints | None = None) -> Ints:
    """A row per context that shows its target: a number for each collocation and the values that fill its places."""
    rows = np.flatnonzero(tokens.heads >= 0)
    starts, ends = tokens.offsets[rows], tokens.offsets[rows + 1]
    found = {}
    for step in set().union(*COLLOCATIONS):
        places = starts + tokens.heads[rows] + step
        own = values.take(places, mode="clip")
        own = own if renumbered is None else renumbered[own]
        found[step] = np.where((starts <= places) & (places < ends), own, n_values).astype(np.int64)
    base = n_values + 1
    return np.column_stack(
        [(number * base + found[steps[0]]) * base + found[steps[-1]] for number, steps in enumerate(COLLOCATIONS)]
    )


def collocation_rows(tokens: Tokens, keys: Ints, known: Ints) -> csr_array:
    """A column for each of the sorted `known` keys. Other keys are left out."""
    columns = known.searchsorted(keys.ravel())
    values = np.append(known, -1)[columns] == keys.ravel()
    offsets = np.append(0, np.cumsum(tokens.heads >= 0)) * len(COLLOCATIONS)
    return csr_array((values.astype(float), columns * values, offsets), shape=(len(tokens.heads), max(len(known), 1)))


def collocations(tokens: Tokens, values: Ints) -> csr_array:
    """A column for each collocation and the `values` (forms or tags) that fill its places."""
    keys = collocation_keys(tokens, values, int(values.max(initial=0)) + 1)
    return collocation_rows(tokens, keys, np.unique(keys))


def idf(matrix: csr_array) -> Floats:
    """Per column, 1 + ln((1 + contexts) / (1 + contexts that hold it)), as in scikit-learn."""
    return 1 + np.log((1 + matrix.shape[0]) / (1 + holders(matrix)))


def holders(matrix: csr_array) -> Ints:
    """How many contexts hold each column."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def idf_weighted(matrix: csr_array) -> csr_array:
    return _with_values(matrix, matrix.data * idf(matrix)[matrix.indices])


def unit_rows(matrix: csr_array) -> csr_array:
    squares, sizes = _with_values(matrix, matrix.data**2) @ np.ones(matrix.shape[1]), np.diff(matrix.indptr)
    return _with_values(matrix, (1 / np.sqrt(squares[sizes > 0])).repeat(sizes[sizes > 0]) * matrix.data)


def _with_values(matrix: csr_array, values: Floats) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
