"""Compiling a kernel with numba, behind a cache that can be damaged or shared without harm.

numba's own cache numbers its files in an index that two processes can race for, misses a change to a constant from
another module, and raises on a damaged file. Here a file is named after all that its code depends on.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

from wsd_core.files import replacing

_CHECKSUM_BYTES = 32


def compile_cached[F: Callable[..., Any]](function: F) -> F:
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    # Raised where no folder can be written to.
    with suppress(RuntimeError):
        compiled._cache = _ContentCache(function)
    return compiled


class _ContentCache(FunctionCache):
    """numba still chooses the folder: $NUMBA_CACHE_DIR, or else __pycache__, or else the user's cache."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            stored = self._path(sig, target_context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        # All that finished code needs. Setting up the whole compiler, as numba does here, takes a third of a second.
        rtsys.initialize(target_context)
        return self._impl.rebuild(target_context, pickle.loads(payload))

    def save_overload(self, sig: Any, data: Any) -> None:
        if self._impl.check_cachable(data):
            payload = numba.core.serialize.dumps(self._impl.reduce(data))
            with suppress(OSError), replacing(self._path(sig, data.codegen)) as scratch:
                scratch.write_bytes(hashlib.sha256(payload).digest() + payload)

    def _path(self, signature: Any, codegen: Any) -> Path:
        function = self._py_func
        constants = {name: value for name, value in function.__globals__.items() if name.isupper()}
        numbers = {name: value for name, value in constants.items() if isinstance(value, int | float)}
        built_for = f"{function.__module__}{signature}{codegen.magic_tuple()}{numba.__version__}{sys.version}{numbers}"
        key = hashlib.sha256(f"{_described(function.__code__)}{built_for}".encode()).hexdigest()
        return Path(self.cache_path, f"{function.__name__}-{key[:24]}.nbc")


def _described(code: CodeType) -> object:
    """The code as it is loaded, since its file may have been edited since."""
    constants = [_described(one) if isinstance(one, CodeType) else one for one in code.co_consts]
    return code.co_qualname, code.co_code, code.co_names, code.co_varnames, constants
