"""Building very many small objects at once."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

RARE_COLLECTIONS = 200_000
"""The collector's threshold in processes of our own, whose imports and readers make few cycles."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """For code that makes no cycles: looking for them among so many new tuples can double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
