"""Pickles that carry the user's code with them, as it is loaded here. A worker needs none of its files."""

import functools
import io
import pickle
import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from sweep.spec.user_code import imported_within, is_users
from wsd_core.errors import WsdError

CACHED_FUNCTION = type(functools.cache(len))
NOT_SENT = ("__builtins__", "__loader__", "__spec__")


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends the user's modules by value, as cloudpickle does for a notebook's functions."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []
        self.imported_late: list[ModuleType] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType) and is_users(value.__name__):
            # As state, not as arguments, so that modules may refer to each other.
            members = {name: member for name, member in vars(value).items() if name not in NOT_SENT}
            if "__path__" in members:
                members["__path__"] = list(value.__path__)  # A namespace package's is tied to our importer.
            return _empty_module, (value.__name__,), members
        if isinstance(value, CACHED_FUNCTION) and is_users(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, type | FunctionType) and is_users(value.__module__):
            self._register(value.__module__)
            if isinstance(value, FunctionType):
                self.imported_late += imported_within(value)
        return super().reducer_override(value)

    def _register(self, name: str) -> None:
        if name in sys.modules and name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            self.registered.append(sys.modules[name])


def _empty_module(name: str) -> ModuleType:
    return ModuleType(name)


def _cached(function: Callable[..., Any], options: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**options)(function)


def pack(value: object) -> bytes:
    """The value, then each module that its functions import as they run, then None."""
    file = io.BytesIO()
    packer = _Packer(file)
    try:
        packer.dump(value)
        while packer.imported_late:
            packer.dump(packer.imported_late.pop())
        packer.dump(None)
    except (pickle.PicklingError, TypeError) as error:
        raise WsdError(
            f"The system cannot be sent to Ray: {error}. Make that object inside the function, or use 0 workers."
        ) from error
    finally:
        for module in packer.registered:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


def unpack(parcel: bytes) -> Any:
    unpickler = pickle.Unpickler(io.BytesIO(parcel))
    value = unpickler.load()
    sys.modules.update({module.__name__: module for module in iter(unpickler.load, None)})
    return value
