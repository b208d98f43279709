"""What lets a person read a sense: its typical words, its best examples, and the words behind each decision."""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from wsd_core.arrays import Floats, Ints
from wsd_core.induction.context_vectors import Bags, membership
from wsd_core.induction.inventory import Decisions
from wsd_core.induction.sense_words import SenseWords
from wsd_core.text.tokens import Tokens

N_TYPICAL, N_NAMING, N_EXAMPLES, N_DECIDING = 15, 5, 3, 4
EXAMPLE_LENGTHS = 40, 250
"""In characters."""
TOO_ALIKE = 0.7
"""No two examples share this part of the shorter one's words."""
_AROUND_SENTENCES = " \n\"'`“”„‘’«»()[]—–-¿¡「」"
_FULL_STOPS = ".!?。！？؟।։۔"
KEENEST = 10
"""No word counts as more than so many times commoner in its sense: a frequent word reads better than a rare."""
FAINT = 0.2
"""A word that counts less than this part of a context's strongest did not decide it."""


def typical_words(bags: Bags, sense: Ints) -> list[list[int]]:
    """Per sense, the lemmas that are common in it and rare in the others. No lemma serves two senses."""
    return _most_typical(bags.matrix.sign(), sense, least=1.5)


def typical_substitutes(naming: Bags, sense: Ints) -> list[list[str]]:
    """The same for words of which each context has a distribution, and which need not stand in its text."""
    return [[naming.lemmas[word] for word in own] for own in _most_typical(naming.matrix, sense, least=0)]


def _most_typical(matrix: csr_array, sense: Ints, least: float) -> list[list[int]]:
    members = membership(sense, sense.max() + 1)
    counts, sizes = (members @ matrix).toarray(), members.sum(axis=1)[:, None]
    inside = counts / sizes
    half_a_use = matrix.data.mean() / 2 if matrix.nnz else 1
    outside = (counts.sum(axis=0) - counts + half_a_use) / (sizes.sum() - sizes + 1)
    score = inside * np.log1p(inside / (outside + inside / KEENEST))
    score *= (counts > least) & ((inside > outside) | (len(sizes) == 1))
    score *= score.argmax(axis=0) == np.arange(len(score))[:, None]
    return [[int(w) for w in np.argsort(-row, kind="stable")[:N_TYPICAL] if row[w] > 0] for row in score]


def sense_names(substitutes: list[list[str]], typical: list[list[str]], nouns: Collection[str]) -> list[str]:
    """A different name for each sense: its first substitute, or else a noun among its most typical words."""
    names: list[str] = []
    for number, (given, words) in enumerate(zip(substitutes, typical, strict=True), 1):
        choices = [*given, *(word for word in words[:N_NAMING] if word in nouns), *words, f"sense {number}"]
        names.append(next(name for name in choices if name not in names))
    return names


def best_examples(texts: Sequence[str], bags: Bags, decisions: Decisions, typical: list[list[int]]) -> list[list[int]]:
    """Per sense, confident contexts with typical words near the target, that read well and are unlike each other."""
    examples, matrix = [], bags.matrix
    for sense, words in enumerate(typical):
        members = np.flatnonzero(decisions.sense == sense)
        own = matrix[members]
        held, holds = own[:, words].toarray(), own.sign()
        worth = 1 / np.sqrt(np.arange(1, len(words) + 1))
        merit = (decisions.confidence[members] + 1e-9) * [_readability(texts[row]) for row in members.tolist()]
        chosen: list[int] = []
        while len(chosen) < N_EXAMPLES and merit.any():
            best = (merit * (np.sqrt(held @ worth) + 1e-3)).argmax()
            chosen.append(int(members[best]))
            worth[held[best] > 0] /= 3
            shared = holds @ holds[[best]].toarray().ravel()
            overlap = shared / np.minimum(holds.sum(axis=1), shared[best]).clip(1)
            merit *= np.where(overlap < TOO_ALIKE, 1 - overlap, 0)
            merit[best] = 0
        examples.append(chosen)
    return examples


def _readability(text: str) -> float:
    """1 for whole sentences of a length that a dictionary could quote, and less for anything else."""
    bare = text.strip(_AROUND_SENTENCES)
    is_whole = bare[:1].isalnum() and not bare[0].islower() and bare[-1] in _FULL_STOPS and bare[-3:] != "..."
    shortest, longest = EXAMPLE_LENGTHS
    return (1 if is_whole else 0.05) * min(1, (len(text) + 1) / shortest, longest / (len(text) + 1))


def word_evidence(by_cluster: Bags, lemmas: tuple[str, ...], sense_of_cluster: Ints) -> Floats:
    """What each of `lemmas` counts for each sense, given what a system's words count for its clusters."""
    by_sense = csr_array(membership(sense_of_cluster, sense_of_cluster.max() + 1) @ by_cluster.matrix).toarray()
    return SenseWords(by_cluster.lemmas, by_sense.T, np.zeros(0)).evidence_for(lemmas)[0]


def deciding_words(bags: Bags, evidence: Floats, sense: Ints) -> csr_array:
    """A row per context, holding the few lemmas that count most for its sense."""
    cells = bags.matrix.tocoo()
    strength = cells.data * evidence[cells.col, sense[cells.row]] * (sense[cells.row] >= 0)
    order = np.lexsort((-strength, cells.row))
    strength, row, first = strength[order], cells.row[order], bags.offsets[cells.row[order]]
    kept = (np.arange(len(row)) - first < N_DECIDING) & (strength > 0) & (strength >= FAINT * strength[first])
    return csr_array((strength[kept], (row[kept], cells.col[order][kept])), cells.shape)


def word_spans(tokens: Tokens, lemmas: tuple[str, ...], chosen: csr_array) -> list[list[list[int]]]:
    """Per context, where in its text the lemmas of its row of `chosen` stand."""
    columns = {lemma: column for column, lemma in enumerate(lemmas)}
    column = np.array([columns.get(lemma, -1) for lemma in tokens.lemmas], dtype=np.int64)[tokens.lemma]
    places = np.flatnonzero(tokens.is_content & (column >= 0) & (tokens.end > tokens.start))
    row = tokens.offsets.searchsorted(places, side="right") - 1
    cells = chosen.tocoo()
    places = places[np.isin(row * len(lemmas) + column[places], cells.row * np.int64(len(lemmas)) + cells.col)]
    spans = np.column_stack([tokens.start[places], tokens.end[places]]).tolist()
    bounds = places.searchsorted(tokens.offsets).tolist()
    return [spans[start:stop] for start, stop in pairwise(bounds)]
