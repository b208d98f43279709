"""The linear classifier's features: groups of unit length, each with a weight of its own."""

import numpy as np
from scipy.sparse import csr_array, hstack

from wsd_core.arrays import Floats
from wsd_core.supervised.features import collocations, idf_weighted, nearby, unit_rows
from wsd_core.text.tokens import PartOfSpeech, Tokens


def feature_groups(tokens: Tokens, topics: Floats, *, decay: float) -> list[csr_array]:
    """The bag of words, the collocations of forms, those of tags, and the topics."""
    words = nearby(tokens, tokens.lemma, tokens.pos != PartOfSpeech.PUNCTUATION, decay)
    sparse = (idf_weighted(words), collocations(tokens, tokens.form), collocations(tokens, tokens.tag))
    return [*map(unit_rows, sparse), csr_array(topics)]


def weigh_groups(groups: list[csr_array], *, collocations: float, tags: float, topics: float) -> csr_array:
    """Join the groups. Each weight scales a group's inner products; the bag of words has 1."""
    scales = np.sqrt([1, collocations, tags, topics])
    return hstack([group * scale for group, scale in zip(groups, scales, strict=True) if scale], format="csr")
