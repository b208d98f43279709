"""The Python interface: a function for every command. __init__.pyi lists the names, and each loads on first use."""

import ast
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

_STUB = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes())
_MODULES = {line.names[0].name: str(line.module) for line in _STUB.body if isinstance(line, ast.ImportFrom)}

__all__ = list(_MODULES)


def _claim_sweep() -> None:
    """Load our package `sweep`, even where a user's own sweep.py comes first on the path or is loaded already."""
    spec = PathFinder.find_spec("sweep", [str(Path(__file__).parents[1])])
    loaded = sys.modules.get("sweep")
    if spec is None or spec.loader is None or hasattr(loaded, "__path__"):
        return
    if loaded:
        # Whoever imported it keeps it. Under a name of its own, its functions are still known to be the user's.
        sys.modules["users_sweep"], loaded.__name__ = loaded, "users_sweep"
        for member in vars(loaded).values():
            if getattr(member, "__module__", None) == "sweep" and callable(member):
                member.__module__ = loaded.__name__
    sys.modules["sweep"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["sweep"])


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'wsd' has no attribute {name!r}")
    _claim_sweep()
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
