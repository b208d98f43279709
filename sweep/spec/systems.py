"""Finding the system and the setting that a user means."""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from sweep.spec.user_code import mark_as_users
from wsd_core.errors import WsdError, describe
from wsd_core.stages import System
from wsd_core.systems import built_in_system
from wsd_core.systems.inducer import system_from_inducer

SystemSource = str | System | Callable[..., Any]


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
    found = _imported(source, folder) if isinstance(source, str) else source
    if isinstance(found, System):
        return found
    if not callable(found):
        raise WsdError(f"The system {source} is of type {type(found).__name__}, not a System or a function.")
    return system_from_inducer(found)


def _imported(name: str, folder: Path | None) -> object:
    places = [str(place.resolve()) for place in (folder, Path()) if place]
    # They stay on the path, for the modules that the system imports only when it runs.
    sys.path[:0] = [place for place in dict.fromkeys(places) if place not in sys.path]
    importlib.invalidate_caches()
    try:
        found = resolve_name(name)
    except (ModuleNotFoundError, AttributeError) as error:
        raise WsdError(f"Cannot load the system {name}: {error}. Looked in {', '.join(places)}.") from error
    except Exception as error:
        raise WsdError(f"Cannot load the system {name}: {describe(error)}") from error
    mark_as_users(name.partition(":")[0])
    return found
