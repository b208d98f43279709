"""Linear algebra on many small matrices."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """NumPy's and SciPy's thread pools spin against each other between small products, which doubles their time."""
    with _pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _pools() -> Any:
    import scipy.linalg  # noqa: F401 - a pool is only found once its library is loaded
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
