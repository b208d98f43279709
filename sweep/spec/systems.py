"""Finding the system and the setting that a user means."""

import importlib
import sys
from collections.abc import Callable
from importlib.machinery import PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from pkgutil import iter_modules, resolve_name
from typing import Any

from sweep.spec.user_code import OUR_PACKAGES, is_users, mark_as_users
from wsd_core.errors import WsdError, alternatives, describe
from wsd_core.stages import System
from wsd_core.systems import built_in_system
from wsd_core.systems.inducer import system_from_inducer

type SystemSource = str | System | Callable[..., Any]


def resolve_system(source: SystemSource, folder: Path | None = None) -> System:
    """Find the system that a name or a function stands for.

    Args:
        source: A built-in name, `module:name`, a `System`, or a function from contexts to clusters.
        folder: Where to look for the module first. Then comes the current folder, and then Python's path.

    Returns:
        The system, with its stages and parameters.

    >>> resolve_system("hyperlex").parameters["p3"].default
    0.9
    """
    if isinstance(source, str) and ":" not in source:
        return built_in_system(source)
    found = _imported(source, folder, "system") if isinstance(source, str) else source
    if isinstance(found, System):
        return found
    if not callable(found):
        raise WsdError(f"The system {source} is of type {type(found).__name__}, not a System or a function.")
    return system_from_inducer(found)


def load_function(name: str, folder: Path | None, role: str) -> Callable[..., Any]:
    found = _imported(name, folder, role)
    if not callable(found):
        raise WsdError(f"The {role} {name} is of type {type(found).__name__}, not a function.")
    return found


def _imported(name: str, folder: Path | None, role: str) -> object:
    places = list(dict.fromkeys(str(place.resolve()) for place in (folder, Path()) if place))
    # They stay on the path, for the modules that the system imports only when it runs.
    sys.path[:] = [*places, *(place for place in sys.path if place not in places)]
    importlib.invalidate_caches()
    _forget_namesakes(places)
    written, _, member = name.partition(":")
    module = written.removesuffix(".py")
    try:
        if (
            module in (*OUR_PACKAGES, *sys.stdlib_module_names)
            and (spec := PathFinder.find_spec(module, places))
            and spec.origin
        ):
            module = _load_under_another_name(module, spec.origin)
        found = resolve_name(f"{module}:{member}")
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            cause = f"{error}. Looked in {', '.join(places)}, and on Python's path."
        elif isinstance(error, AttributeError) and error.obj is sys.modules.get(module):
            functions = [key for key, value in vars(error.obj).items() if callable(value) or isinstance(value, System)]
            cause = f"{module} has no {error.name}. {alternatives(member, functions)}"
        elif isinstance(error, ValueError) and module not in sys.modules and not module.replace(".", "").isidentifier():
            cause = f"{written} is no module's name. Write it as in an import, with dots and no slashes."
        else:
            cause = f"importing {module} failed: {describe(error)}"
        raise WsdError(f"Cannot load the {role} {name}: {cause}") from error
    mark_as_users(module)
    return found


def _forget_namesakes(places: list[str]) -> None:
    """Unload the user's modules from other folders that would stand in for those in these, as utils.py might."""
    for name in {found.name for found in iter_modules(places)} & sys.modules.keys() - {"__main__"}:
        spec, file = PathFinder.find_spec(name, places), getattr(sys.modules[name], "__file__", None)
        if spec and spec.origin and file and is_users(name) and Path(file).resolve() != Path(spec.origin).resolve():
            for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == name]:
                del sys.modules[loaded]


def _load_under_another_name(module: str, file: str) -> str:
    """For a user's file that is named like one of our packages or of Python's, as sweep.py or select.py is."""
    spec = spec_from_file_location(name := f"users_{module}", file)
    if spec and spec.loader and getattr(sys.modules.get(name), "__file__", None) != file:
        spec.loader.exec_module(loaded := module_from_spec(spec))
        sys.modules[name] = loaded
    return name
