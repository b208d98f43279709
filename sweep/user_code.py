"""Users' own functions, in a module or a notebook cell: telling when they change, and sending them to Ray.

Both go by the code that is loaded, not by its file, which may have been edited since or may not exist.
"""

import dis
import hashlib
import importlib
import importlib.util
import io
import logging
import pickle
import secrets
import sys
import sysconfig
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from wsd_core.errors import WsdError

log = logging.getLogger(__name__)

OUR_PACKAGES = ("wsd", "wsd_core", "sweep")
_named_by_user: set[str] = set()


def mark_as_users(module: str) -> None:
    """Count this module's package as the user's code, even if it is installed like a library."""
    _named_by_user.add(module.partition(".")[0])


def _is_users(module: str | None) -> bool:
    package = (module or "__main__").partition(".")[0]
    if package in OUR_PACKAGES or package in sys.stdlib_module_names:
        return False
    if package == "__main__" or package in _named_by_user:
        return True
    loaded = sys.modules.get(package)
    spec = getattr(loaded, "__spec__", None) if loaded else importlib.util.find_spec(package)
    place = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
    if not place:
        return True
    folders = Path(place).parents
    installed = any(folder.name in ("site-packages", "dist-packages") for folder in folders)
    return not installed and Path(sysconfig.get_path("stdlib")) not in folders


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def _imported_within(function: FunctionType) -> Iterator[ModuleType]:
    for code in _code_objects(function.__code__):
        for step in dis.get_instructions(code):
            name = step.argval
            if step.opname == "IMPORT_NAME" and name and _is_users(name):
                try:
                    yield importlib.import_module(name)
                except ImportError:
                    continue


class _Describer(pickle.Pickler):
    """Pickles a description that is the same in every process: no addresses, paths, lines or hash order."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=5)
        # Without a memo, equal values give equal bytes whether or not they are one object.
        self.fast = True
        self._seen: set[int] = set()

    def persistent_id(self, value: Any) -> object:
        if isinstance(value, set | frozenset):
            return sorted(map(code_digest, value))
        if isinstance(value, CodeType):
            return [value.co_code, value.co_names, value.co_varnames, list(value.co_consts)]
        if isinstance(value, staticmethod | classmethod | property | cached_property):
            return [getattr(value, name, None) for name in ("__func__", "fget", "func")]
        if isinstance(value, ModuleType | type | FunctionType):
            return self._describe(value)
        if callable(value) and hasattr(value, "__wrapped__"):
            return [value.__wrapped__]
        return None

    def _describe(self, value: ModuleType | type | FunctionType) -> list[Any]:
        module = value.__name__ if isinstance(value, ModuleType) else value.__module__
        name = [module, getattr(value, "__qualname__", None)]
        if not _is_users(module):
            package = sys.modules.get(module.partition(".")[0])
            return [*name, str(getattr(package, "__version__", ""))]
        if id(value) in self._seen:
            return name
        self._seen.add(id(value))
        if not isinstance(value, FunctionType):
            members = {key: member for key, member in vars(value).items() if not _is_bookkeeping(key, member)}
            return [*name, members, getattr(value, "__bases__", None)]
        used = sorted({name for code in _code_objects(value.__code__) for name in code.co_names})
        return [
            value.__code__,
            value.__defaults__,
            value.__kwdefaults__,
            [cell.cell_contents for cell in value.__closure__ or ()],
            {name: value.__globals__[name] for name in used if name in value.__globals__},
            list(_imported_within(value)),
        ]


def _is_bookkeeping(name: str, member: object) -> bool:
    return name == "_abc_impl" or (name.startswith("__") and not isinstance(member, FunctionType))


def code_digest(value: object) -> str:
    """A checksum of `value`, and of all the user's code and data that it refers to."""
    description = io.BytesIO()
    try:
        _Describer(description).dump(value)
    except (pickle.PicklingError, TypeError, ValueError, AttributeError, RecursionError) as error:
        log.warning("Cannot tell whether this system has changed (%s), so no result is reused.", error)
        return secrets.token_hex(32)
    return hashlib.sha256(description.getvalue()).hexdigest()


class _CodeCarrier(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends the user's modules by value, as cloudpickle does for a notebook's functions."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []

    def reducer_override(self, value: Any) -> Any:
        name = value.__name__ if isinstance(value, ModuleType) else None
        if isinstance(value, type | FunctionType):
            name = value.__module__
        if (
            name in sys.modules
            and _is_users(name)
            and name not in cloudpickle.list_registry_pickle_by_value()
        ):
            cloudpickle.register_pickle_by_value(sys.modules[name])
            self.registered.append(sys.modules[name])
        return super().reducer_override(value)


def pickled_with_code(value: object) -> bytes:
    file = io.BytesIO()
    pickler = _CodeCarrier(file)
    try:
        pickler.dump(value)
    except (pickle.PicklingError, TypeError) as error:
        raise WsdError(
            f"The system cannot be sent to Ray: {error}. Make that object inside the function, or use 0 workers."
        ) from error
    finally:
        for module in pickler.registered:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()
