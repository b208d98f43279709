"""What an experiment ranks its settings by."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sweep.spec.systems import load_function
from wsd_core.arrays import Flags, Floats
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.measures import HUBS, MEASURES, OF_ANSWERS, Measure, columns_of
from wsd_core.stages import System

OUR_COLUMNS = {
    *("trial", "corpus", "role", "measure", "score", "sd", "words", "dropped", "pareto", "selected", "error"),
    *("traceback", "low", "high", *MEASURES, *columns_of(MEASURES.values())),
}
"""Of the tables that have a column for each parameter and each figure, also after `tune_` or `test_`."""
WORD_COLUMNS = {"word", "train", "total", "phase", "seed"}


def read_objectives(given: object, system: System, folder: Path | None, where: str) -> list[Measure]:
    """The measure that ranks the settings, and perhaps a second that is traded against it on a Pareto front."""
    names = given.split(",") if isinstance(given, str) else [given] if callable(given) else given
    if not isinstance(names, list | tuple) or not 1 <= len(set(map(str, names))) == len(names) <= 2:
        raise WsdError(f"{where} has {given!r}, but it must name one measure, or two different ones.")
    if clashing := set(system.figures) & (OUR_COLUMNS | WORD_COLUMNS):
        raise WsdError(f"{system.name} has a figure named {min(clashing)}, which is a column of every run. Rename it.")
    figures = {name: Measure.of_figure(name) for name in system.figures} | ({"hubs": HUBS} if system.induces else {})
    found = []
    for one, known in zip(names, (MEASURES, MEASURES | figures), strict=False):
        name = str(one).strip()
        if callable(one):
            found.append(Measure.of_function(f"{one.__module__}:{getattr(one, '__name__', 'objective')}", one))
        elif ":" in name:
            found.append(Measure.of_function(name, load_function(name, folder, "objective")))
        elif name in known:
            found.append(known[name])
        elif name in figures:
            raise WsdError(f"{where} has {name}, which can only come second, as in recall,{name}.")
        else:
            raise WsdError(f"{where} has {name}. {alternatives(name, known)} Name your own as module:function.")
    return found


def reported(system: System, more: Sequence[Measure]) -> dict[str, Measure]:
    """The measures that every table has, the system's figures, and `more`."""
    return {one.name: one for one in (*OF_ANSWERS, HUBS, *map(Measure.of_figure, system.figures), *more)}


def is_built_in(measure: Measure) -> bool:
    return ":" not in measure.name


def cost(measure: Measure, values: Floats) -> Floats:
    """Lower is better, and a failure is worst. Rounded, so that the order of a sum breaks no tie."""
    return np.nan_to_num((values if measure.minimised else -values).round(12), nan=np.inf)


def pareto_front(first: Floats, second: Floats) -> Flags:
    """Which points no other matches on both costs and beats on one."""
    points, index = np.unique(first + 1j * np.nan_to_num(second), return_inverse=True)
    best_before = np.minimum.accumulate(np.append(np.inf, points.imag[:-1]))
    return ((points.imag < best_before) & np.isfinite(points.real))[index]
