"""What a Ray worker does with a task, and what it keeps between tasks."""

import gc
import io
import pickle
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from sweep.engine.tasks import OutputCache, perform
from sweep.executors.parcels import unpack
from sweep.spec.provenance import core_digest
from wsd_core.errors import WsdError
from wsd_core.garbage import RARE_COLLECTIONS

gc.set_threshold(RARE_COLLECTIONS)
_cache = OutputCache()
_job: dict[str, Any] = {}


def run_pickled(pickled_task: bytes, pickled_job: bytes, pickled_word: bytes) -> bytes:
    drivers_code, task = pickle.loads(pickled_task)
    if drivers_code != core_digest():
        raise WsdError("its node has other wsd_core code than the driver. Install one version everywhere.")
    if task.job not in _job:
        _job.clear()
        _job[task.job] = unpack(pickled_job)
    if task.word not in _cache:
        _cache[task.word] = unpack(pickled_word)
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        result = perform(task, _job[task.job], _cache[task.word], _cache)
    return pickle.dumps((result, printed.getvalue()))
