"""Where tasks run: in this process, or on Ray."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from wsd_core.errors import WsdError

if TYPE_CHECKING:
    from sweep.engine.tasks import Executor


@contextmanager
def open_executor(workers: int | None = None, ray_address: str | None = None) -> Iterator[Executor]:
    """An executor that starts when it is first needed, and leaves nothing running.

    With 0 workers it is this process. Otherwise it is the cluster at `ray_address`, or the Ray that this
    process has already joined, or else a private Ray with a worker for each CPU that we may use.
    """
    from sweep.executors.in_process import InProcess
    from sweep.executors.on_ray import OnRay

    if workers is not None and workers < 0:
        raise WsdError(f"The number of workers is {workers}, but it must be 0 or more.")
    if workers == 0 and ray_address:
        raise WsdError("0 workers means this process, so it cannot go with a Ray address.")
    executor: Executor = InProcess() if workers == 0 else OnRay(workers, ray_address)
    with closing(executor):
        yield executor
