"""Where tasks run: in this process, or on Ray."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from wsd_core.errors import WsdError

if TYPE_CHECKING:
    from sweep.engine.tasks import Executor


@contextmanager
def open_executor(workers: int | None = None, ray_address: str | None = None) -> Iterator[Executor]:
    """A place to run tasks, which several sweeps can share. It starts when first needed, and leaves nothing running.

    Args:
        workers: How many tasks run at once, by default one per CPU. 0 runs them without Ray.
        ray_address: A Ray cluster. Without one, the Ray that this process has joined is used, or else a private Ray.

    Returns:
        A context manager for the `executor` argument of `sweep`.

    >>> with open_executor(workers=0) as executor:
    ...     len(wsd.sweep({"tune": "sample-tune"}, executor=executor).trials)
    1
    """
    from sweep.executors.local import Local
    from sweep.executors.on_ray import OnRay

    if workers is not None and workers < 0:
        raise WsdError(f"The number of workers is {workers}, but it must be 0 or more.")
    if workers == 0 and ray_address:
        raise WsdError("0 workers means this process, so it cannot go with a Ray address.")
    executor: Executor = Local() if workers == 0 else OnRay(workers, ray_address)
    with closing(executor):
        yield executor
