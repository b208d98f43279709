"""Users' own functions, in a module or a notebook cell: which they are, and when they change.

It goes by the code that is loaded, not by its file, which may have been edited since or may not exist.
"""

import dis
import hashlib
import importlib.util
import io
import logging
import os
import pickle
import secrets
import sys
import sysconfig
import weakref
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

log = logging.getLogger(__name__)

OUR_PACKAGES = ("wsd", "wsd_core", "sweep")
LIBRARY_FOLDERS = ("site-packages", "dist-packages")
CODE_PARTS = ("code", "consts", "names", "varnames", "freevars", "argcount", "kwonlyargcount", "exceptiontable")
UNDESCRIBABLE = (pickle.PicklingError, TypeError, ValueError, AttributeError, RecursionError)
_named_by_user: set[str] = set()


def mark_as_users(module: str) -> None:
    """Count this module's package as the user's code, even if it is installed like a library."""
    _named_by_user.add(module.partition(".")[0])


def is_users(module: str | None) -> bool:
    package = (module or "__main__").partition(".")[0]
    if package in OUR_PACKAGES:
        return False
    if package == "__main__" or package in _named_by_user:
        return True
    if package in sys.stdlib_module_names:
        return False
    loaded = sys.modules.get(package)
    spec = getattr(loaded, "__spec__", None) if loaded else importlib.util.find_spec(package)
    place = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
    if not place:
        return True
    folders = Path(place).parents
    installed = any(folder.name in LIBRARY_FOLDERS for folder in folders)
    return not installed and Path(sysconfig.get_path("stdlib")) not in folders


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def _globals_read(function: FunctionType) -> dict[str, Any]:
    """Not all of `co_names`: an attribute may share its name with one of a notebook's variables."""
    steps = (step for code in _code_objects(function.__code__) for step in dis.get_instructions(code))
    names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    return {name: function.__globals__[name] for name in sorted(names) if name in function.__globals__}


def imported_within(function: FunctionType) -> Iterator[ModuleType]:
    """The user's modules, and their packages, that a function imports only when it runs."""
    for code in _code_objects(function.__code__):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname != "IMPORT_NAME" or not (level.argval or is_users(step.argval)):
                continue
            with suppress(ImportError):
                package = function.__globals__.get("__package__")
                name = importlib.util.resolve_name("." * level.argval + step.argval, package)
                __import__(name, fromlist=members.argval)
                names = [*accumulate(name.split("."), "{}.{}".format)]
                names += [f"{name}.{member}" for member in members.argval or ()]
                yield from (sys.modules[name] for name in names if name in sys.modules)


def _home(value: ModuleType | type | FunctionType) -> str:
    """The module that holds its code. A decorator's wrapper claims that of the function that it wraps."""
    if isinstance(value, FunctionType):
        return value.__globals__.get("__name__") or "__main__"
    return value.__name__ if isinstance(value, ModuleType) else value.__module__


class _Describer(pickle.Pickler):
    """Pickles a description that is the same in every process: no addresses, paths, lines or hash order."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=5)
        # Without a memo, equal values give equal bytes whether or not they are one object.
        self.fast = True
        self._seen: dict[object, int] = {}
        self.texts: set[str] = set()

    def persistent_id(self, value: Any) -> object:
        if isinstance(value, str | Path):
            self.texts.add(str(value))
        if isinstance(value, weakref.ref | weakref.WeakKeyDictionary | weakref.WeakValueDictionary):
            return "a cache"
        if isinstance(value, set | frozenset):
            return sorted(map(code_digest, value))
        if isinstance(value, CodeType):
            return [getattr(value, f"co_{part}") for part in CODE_PARTS]
        if isinstance(value, staticmethod | classmethod | property | cached_property):
            return [getattr(value, name, None) for name in ("__func__", "fget", "fset", "func")]
        if isinstance(value, ModuleType | type | FunctionType):
            return self._describe(value)
        if isinstance(value, partial | MethodType) or not (callable(value) and hasattr(value, "__wrapped__")):
            return None
        if is_users(type(value).__module__):
            return [type(value), vars(value)]
        # A library's wrapper, such as a cache or numba's, holds more that comes and goes.
        return [type(value), value.__wrapped__, getattr(value, "targetoptions", None)]

    def _describe(self, value: ModuleType | type | FunctionType) -> list[Any]:
        module, name = _home(value), getattr(value, "__qualname__", "")
        by_user = is_users(module)
        # What a library's decorator or factory made may hold the user's code and data.
        is_made = isinstance(value, FunctionType) and ("<locals>" in name or is_users(value.__module__))
        if not by_user and not is_made:
            return [module, name, str(getattr(sys.modules.get(module.partition(".")[0]), "__version__", ""))]
        if value in self._seen:
            return [self._seen[value]]
        self._seen[value] = len(self._seen)
        if not isinstance(value, FunctionType):
            members = {key: member for key, member in vars(value).items() if not _is_bookkeeping(key, member)}
            return [module, name, members, getattr(value, "__bases__", None)]
        return [
            value.__code__,
            value.__defaults__,
            value.__kwdefaults__,
            vars(value),
            [cell.cell_contents for cell in value.__closure__ or ()],
            [_globals_read(value), list(imported_within(value))] if by_user else module,
        ]


def _is_bookkeeping(name: str, member: object) -> bool:
    is_code = isinstance(member, FunctionType) or hasattr(member, "__wrapped__")
    # Python compiles annotations into a function, which holds its class's whole namespace.
    is_annotations = name in ("__annotate__", "__annotate_func__")
    return is_annotations or name == "_abc_impl" or (name.startswith("__") and name.endswith("__") and not is_code)


def code_digest(value: object) -> str:
    """A checksum of `value`, and of all the user's code and data that it refers to."""
    description = io.BytesIO()
    try:
        _Describer(description).dump(value)
    except UNDESCRIBABLE as error:
        log.warning("Cannot tell whether this system has changed (%s), so no result is reused.", error)
        return secrets.token_hex(32)
    return hashlib.sha256(description.getvalue()).hexdigest()


def source_files() -> list[Path]:
    """Of the user's modules that are loaded."""
    files = (
        getattr(sys.modules.get(name), "__file__", None)
        for name in list(sys.modules)
        if name.partition(".")[0] in _named_by_user
    )
    return [Path(file) for file in files if file]


def named_files(value: object) -> set[Path]:
    """The files that the user's code names in a string or a Path. A compiled library opens files unseen."""
    describer = _Describer(io.BytesIO())
    with suppress(*UNDESCRIBABLE):
        describer.dump(value)
    # Unlike Path.is_file, it takes any text.
    return {Path(text).absolute() for text in describer.texts if "." in text[-12:] and os.path.isfile(text)}  # noqa: PTH113
