"""One target word's vectors."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Flags, Floats, scale_to_unit_rows


class Embedded(NamedTuple):
    vectors: Floats
    """A float16 row per context. It is zero where the target was not found."""
    encoder: str
    """Vectors can be compared only where this is the same."""

    @property
    def found(self) -> Flags:
        return np.asarray(self.vectors.any(axis=1))


def directions(vectors: Floats, centre: Floats | float = 0.0) -> Floats:
    """Unit vectors from the centre. A vector at the centre gives zeros."""
    return scale_to_unit_rows(vectors.astype(np.float32) - centre)
