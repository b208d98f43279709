"""The Python interface: a function for every command. __init__.pyi lists the names, and each loads on first use."""

import ast
from importlib import import_module
from pathlib import Path

_STUB = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes())
_MODULES = {line.names[0].name: str(line.module) for line in _STUB.body if isinstance(line, ast.ImportFrom)}

__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'wsd' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
