"""What a Ray worker does with a task, and what it keeps between tasks."""

import gc
import os
import pickle
import tempfile

import numpy as np

from sweep.engine.tasks import OutputCache, Performance, Result
from sweep.executors.parcels import Unpacker
from sweep.executors.sandbox import Origin, Sandbox
from sweep.spec.provenance import core_digest
from wsd_core.arrays import Array
from wsd_core.errors import WsdError
from wsd_core.garbage import RARE_COLLECTIONS

THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
VISIBLE_GPUS = "CUDA_VISIBLE_DEVICES"


class _Worker:
    def __init__(self) -> None:
        gc.set_threshold(RARE_COLLECTIONS)
        self._unpacker, self._cache = Unpacker(), OutputCache()
        self._sandbox: Sandbox | None = None
        self._place: object = None
        self._output = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115 - it lasts as long as the process

    def run(self, task: bytes, job: bytes, words: Array) -> bytes:
        """`task` has the stretch of `words` that holds each of its words. Returns the result, and what was printed."""
        drivers_code, parcel, stretches, origin, resources = pickle.loads(task)
        if drivers_code != core_digest():
            raise WsdError("its node has other wsd_core code than the driver. Install one version everywhere.")
        own = {word: words[start:end].tobytes() for word, (start, end) in stretches.items()}
        parcel = parcel._replace(job=job, words=own)
        if origin is None:
            result = Performance(self._unpacker.task(parcel), Result.empty(parcel.pieces)).run(self._cache)
        else:
            result = self._sandbox_for(origin, *resources).perform(parcel)
        self._output.seek(0)
        printed = self._output.read().decode(errors="replace")
        self._output.truncate(0)
        result.scores = np.array(result.scores, dtype=float)  # type: ignore[assignment]
        return pickle.dumps((result, printed))

    def _sandbox_for(self, origin: Origin, cpus: int, gpus: float) -> Sandbox:
        """A new one for each sweep, so that nothing that the last one loaded lives on."""
        variables = {name: (origin.environment or {}).get(name, str(cpus)) for name in THREAD_LIMITS}
        if gpus:
            variables[VISIBLE_GPUS] = os.environ[VISIBLE_GPUS]
        if self._sandbox is None or self._place != (origin.key, variables):
            if self._sandbox:
                self._sandbox.close()
            self._sandbox, self._place = Sandbox(origin, variables, self._output), (origin.key, variables)
        return self._sandbox


WORKER = _Worker()
