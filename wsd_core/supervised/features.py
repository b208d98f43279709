"""Contexts as sparse rows, of the words that they hold and of the words beside the target."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from wsd_core.arrays import Flags, Floats, Ints
from wsd_core.text.tokens import Tokens

COLLOCATIONS = ((0,), (-2,), (-1,), (1,), (2,), (-2, -1), (-1, 0), (-1, 1), (0, 1), (1, 2))
"""Places relative to the target, which is 0."""


def shared_numbers(vocabularies: list[Sequence[str]]) -> tuple[list[Ints], list[str]]:
    """Each vocabulary as places in their union, and that union."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    return [np.fromiter(map(numbers.__getitem__, own), np.int32) for own in vocabularies], list(numbers)


def distances(tokens: Tokens) -> Ints:
    """How far each token is from its context's target. It is 1 throughout a context that shows none."""
    sizes = np.diff(tokens.offsets)
    gaps = np.abs(np.arange(len(tokens.form)) - np.repeat(tokens.offsets[:-1] + tokens.heads, sizes))
    return np.where(np.repeat(tokens.heads < 0, sizes), 1, gaps)


def bag(tokens: Tokens, columns: Ints, kept: Flags, weights: Floats | None = None) -> csr_array:
    """Per context and column, the summed weight (or the number) of the kept tokens. Arrays are per token."""
    places = np.flatnonzero(kept)
    values = np.ones(len(places)) if weights is None else weights[places]
    shape = (len(tokens.heads), int(columns.max(initial=0)) + 1)
    # Transposing orders the entries in linear time, after which repeats are neighbours.
    by_column = csr_array((values, columns[places], places.searchsorted(tokens.offsets)), shape=shape).tocsc()
    by_column.sum_duplicates()
    return by_column.tocsr()


def nearby(tokens: Tokens, columns: Ints, kept: Flags, decay: float) -> csr_array:
    """A bag in which a token counts for distance ** -decay, and repeats are damped by a square root."""
    gaps = distances(tokens)
    return bag(tokens, columns, kept & (gaps > 0), np.maximum(gaps, 1.0) ** -decay).sqrt()


def collocations(tokens: Tokens, values: Ints) -> csr_array:
    """A column for each collocation and the `values` (forms or tags) that fill its places."""
    rows = np.flatnonzero(tokens.heads >= 0)
    starts, ends = tokens.offsets[rows], tokens.offsets[rows + 1]
    outside = int(values.max(initial=0)) + 1
    columns, width = np.empty((len(rows), len(COLLOCATIONS)), np.int64), 0
    for number, pattern in enumerate(COLLOCATIONS):
        fillings = np.zeros(len(rows), np.int64)
        for step in pattern:
            places = starts + tokens.heads[rows] + step
            found = np.where((starts <= places) & (places < ends), values.take(places, mode="clip"), outside)
            fillings = np.unique(fillings * (outside + 1) + found, return_inverse=True)[1]
        columns[:, number] = width + fillings
        width += int(fillings.max(initial=0)) + 1
    entries = (rows.repeat(len(COLLOCATIONS)), columns.ravel())
    return csr_array((np.ones(columns.size), entries), shape=(len(tokens.heads), width))


def idf(matrix: csr_array) -> Floats:
    """Per column, 1 + ln((1 + contexts) / (1 + contexts that hold it)), as in scikit-learn."""
    return 1 + np.log((1 + matrix.shape[0]) / (1 + holders(matrix)))


def holders(matrix: csr_array) -> Ints:
    """How many contexts hold each column."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def idf_weighted(matrix: csr_array) -> csr_array:
    return _scaled(matrix, idf(matrix)[matrix.indices])


def unit_rows(matrix: csr_array) -> csr_array:
    rows = np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))
    return _scaled(matrix, 1 / np.sqrt(np.bincount(rows, matrix.data**2))[rows])


def _scaled(matrix: csr_array, factors: Floats) -> csr_array:
    return csr_array((matrix.data * factors, matrix.indices, matrix.indptr), shape=matrix.shape)
