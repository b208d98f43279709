"""Finding the system and the setting that a user means."""

import importlib
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from sweep.store import open_run
from sweep.tasks import describe
from sweep.user_code import mark_as_users
from wsd_core.errors import WsdError
from wsd_core.stages import Setting, System
from wsd_core.systems import built_in_system
from wsd_core.systems.inducer import system_from_inducer

SystemSource = str | System | Callable[..., Any]


def resolve_system(source: SystemSource, folder: Path | None = None) -> System:
    """A built-in name, `module:name` (looked for in `folder` and here first), a System, or an inducer."""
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


def resolve_setting(
    system: SystemSource | None,
    setting: Mapping[str, object] | None,
    from_run: str | Path | None,
    default: str = "hyperlex",
) -> tuple[System, Setting]:
    """The system's defaults, under a run's tuned setting, under `setting`. Text is read as the parameter's type."""
    tuned: Setting = {}
    folder = None
    if from_run is not None:
        run = open_run(from_run)
        tuned, experiment = run.tuned_setting, run.info["experiment"]
        if system is None:
            system, folder = experiment["system"], experiment["folder"] and Path(experiment["folder"])
            if system is None:
                raise WsdError(f"{from_run} ran a system that was given as a Python object. Give it again.")
    resolved = resolve_system(system or default, folder)
    changes = {
        name: resolved.parameter(name, "--set").parsed(value) if isinstance(value, str) else value
        for name, value in (setting or {}).items()
    }
    return resolved, resolved.setting(resolved.setting(tuned, str(from_run)) | changes)
