"""Contexts as sparse rows, of the words that they hold and of the words beside the target."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, repeat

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


def collocation_keys(tokens: Tokens, values: Ints, n_values: int) -> Ints:
    """A row per context that shows its target: a number for each collocation and the values that fill its places."""
    rows = np.flatnonzero(tokens.heads >= 0)
    starts, ends = tokens.offsets[rows], tokens.offsets[rows + 1]
    keys = np.empty((len(rows), len(COLLOCATIONS)), np.int64)
    for number, pattern in enumerate(COLLOCATIONS):
        keys[:, number] = number
        for step in (pattern[0], pattern[-1]):
            places = starts + tokens.heads[rows] + step
            found = np.where((starts <= places) & (places < ends), values.take(places, mode="clip"), n_values)
            keys[:, number] = keys[:, number] * (n_values + 1) + found
    return keys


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
    return _scaled(matrix, idf(matrix)[matrix.indices])


def unit_rows(matrix: csr_array) -> csr_array:
    rows = np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))
    return _scaled(matrix, 1 / np.sqrt(np.bincount(rows, matrix.data**2))[rows])


def _scaled(matrix: csr_array, factors: Floats) -> csr_array:
    return csr_array((matrix.data * factors, matrix.indices, matrix.indptr), shape=matrix.shape)
