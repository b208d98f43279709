"""Arrays that are slow to compute, kept on disk under $WSD_CACHE and keyed by content."""

import hashlib
import json
import logging
from collections.abc import Callable, Mapping
from zipfile import BadZipFile

import numpy as np

from wsd_core.arrays import Array
from wsd_core.files import cache_folder, replacing

log = logging.getLogger(__name__)


def digest(*parts: object) -> str:
    """A checksum of plain data: strings, numbers, None, and lists and dicts of them."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def cached_arrays(kind: str, key: str, compute: Callable[[], Mapping[str, Array]]) -> dict[str, Array]:
    """Keep slow work on disk, under $WSD_CACHE.

    Args:
        kind: The name of a subfolder.
        key: A file name that covers all that the arrays depend on.
        compute: Gives the arrays by name. It is called only if they are not stored.

    Returns:
        The arrays by name.

    >>> cached_arrays("example", "squares-3", lambda: {"squares": np.arange(3) ** 2})
    {'squares': array([0, 1, 4])}
    """
    path = cache_folder() / kind / f"{key}.npz"
    try:
        with path.open("rb") as file, np.load(file) as stored:
            return dict(stored)
    except OSError, EOFError, ValueError, BadZipFile:
        pass
    arrays = dict(compute())
    try:
        with replacing(path) as scratch:
            np.savez(scratch, allow_pickle=False, **arrays)
    except OSError as error:
        log.warning("Cannot cache in %s: %s. Set WSD_CACHE to another folder.", path.parent, error.strerror)
    return arrays
