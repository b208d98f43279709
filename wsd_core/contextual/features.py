"""The supervised classifier's features."""

import numpy as np
from scipy.sparse import csr_array, hstack

from wsd_core.contextual.vectors import Embedded, directions


def join_features(embedded: Embedded, lexical_features: csr_array, *, lexical: float) -> csr_array:
    """The vectors, scaled to a variance of 1, beside features whose inner products count `lexical` times."""
    vectors, found = directions(embedded.vectors), embedded.found
    if found.any():
        vectors[found] -= vectors[found].mean(axis=0)
        vectors /= np.sqrt(vectors[found].var(axis=0).sum()) or 1
    return hstack([csr_array(vectors), lexical_features * np.sqrt(lexical)], format="csr")
