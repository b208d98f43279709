"""What lets a person read a sense: its typical words, its best examples, and the words behind each decision."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from wsd_core.arrays import Floats, Ints
from wsd_core.induction.context_vectors import Bags, membership
from wsd_core.induction.inventory import Decisions
from wsd_core.induction.sense_words import SenseWords
from wsd_core.text.tokens import Tokens

N_TYPICAL, N_EXAMPLES, N_DECIDING = 15, 3, 4
KEENEST = 10
"""No word counts as more than so many times commoner in its sense: a frequent word reads better than a rare."""
FAINT = 0.2
"""A word that counts less than this part of a context's strongest did not decide it."""


def typical_words(bags: Bags, sense: Ints) -> list[list[int]]:
    """Per sense, the lemmas that are common in it and rare in the others. No lemma serves two senses."""
    members = membership(sense, sense.max() + 1)
    counts, sizes = (members @ bags.matrix.sign()).toarray(), members.sum(axis=1)[:, None]
    inside = counts / sizes
    outside = (counts.sum(axis=0) - counts + 0.5) / (sizes.sum() - sizes + 1)
    score = (
        inside
        * np.log1p(inside / (outside + inside / KEENEST))
        * (counts > 1)
        * ((inside > outside) | (len(sizes) == 1))
    )
    score *= score.argmax(axis=0) == np.arange(len(score))[:, None]
    return [[int(w) for w in np.argsort(-row, kind="stable")[:N_TYPICAL] if row[w] > 0] for row in score]


def best_examples(bags: Bags, decisions: Decisions, typical: list[list[int]]) -> list[list[int]]:
    """Per sense, confident contexts with typical words near the target. Each prefers words not yet shown."""
    examples = []
    for sense, words in enumerate(typical):
        members = np.flatnonzero(decisions.sense == sense)
        held = bags.matrix[members][:, words].toarray()
        worth, merit = 1 / np.sqrt(np.arange(1, len(words) + 1)), decisions.confidence[members] + 1e-9
        chosen: list[int] = []
        while len(chosen) < N_EXAMPLES and merit.any():
            best = (merit * (held @ worth + 1e-9)).argmax()
            chosen.append(int(members[best]))
            worth[held[best] > 0] /= 3
            # Corpora repeat their sentences.
            merit[(held == held[best]).all(axis=1)] = 0
        examples.append(chosen)
    return examples


def word_evidence(by_cluster: Bags, lemmas: tuple[str, ...], sense_of_cluster: Ints) -> Floats:
    """What each of `lemmas` counts for each sense, given what a system's words count for its clusters."""
    by_sense = csr_array(membership(sense_of_cluster, sense_of_cluster.max() + 1) @ by_cluster.matrix).toarray()
    return SenseWords(by_cluster.lemmas, by_sense.T, np.zeros(0)).evidence_for(lemmas)[0]


def deciding_words(bags: Bags, evidence: Floats, sense: Ints) -> csr_array:
    """A row per context, holding the few lemmas that count most for its sense."""
    cells = bags.matrix.tocoo()
    strength = cells.data * evidence[cells.col, sense[cells.row]] * (sense[cells.row] >= 0)
    order = np.lexsort((-strength, cells.row))
    strength, row, first = strength[order], cells.row[order], bags.matrix.indptr[cells.row[order]]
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
