"""Loops that numba compiles on first use, so that a process that runs none never imports it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps

_interpreting = ContextVar("interpreting", default=False)


def kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function`, and cache the machine code. It takes arrays and numbers, and calls no other kernel."""

    @cache
    def compiled() -> Callable[P, R]:
        from wsd_core.machine_code import compile_cached

        return compile_cached(function)

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        return (function if _interpreting.get() else compiled())(*args, **kwargs)

    return run


@contextmanager
def interpreted() -> Iterator[None]:
    """Run kernels as plain Python, for one-off work that would be over before numba had loaded."""
    token = _interpreting.set(True)
    try:
        yield
    finally:
        _interpreting.reset(token)
