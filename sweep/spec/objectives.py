"""What an experiment ranks its settings by."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Flags, Floats
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.judge import WORD_MEASURES
from wsd_core.stages import System

MEASURES = ("recall", "precision", "coverage", *WORD_MEASURES)


class Objectives(NamedTuple):
    main: str
    second: str | None = None
    """Traded against the main one on a Pareto front."""

    @classmethod
    def of(cls, given: object, system: System, where: str) -> Objectives:
        names = given.split(",") if isinstance(given, str) else given
        if not isinstance(names, list | tuple) or not 1 <= len(set(map(str, names))) == len(names) <= 2:
            raise WsdError(f"{where} has {given!r}, but it must name one measure, or two different ones.")
        figures = ("hubs", *system.figures) if system.induces else system.figures
        names = [str(name).strip() for name in names]
        for name, known in zip(names, (MEASURES, (*MEASURES, *figures)), strict=False):
            if name not in known:
                raise WsdError(f"{where} has {name}. {alternatives(name, known)}")
        return cls(*names)

    @property
    def names(self) -> list[str]:
        return [name for name in self if name]

    @property
    def word_measures(self) -> tuple[str, ...]:
        return tuple(name for name in self.names if name in WORD_MEASURES)


def is_minimised(name: str) -> bool:
    """Entropy is, and so is any figure, such as the number of hubs."""
    return name == "entropy" or name not in MEASURES


def cost(name: str, values: Floats) -> Floats:
    """Lower is better, and a failure is worst. Rounded, so that the order of a sum breaks no tie."""
    return np.nan_to_num((values if is_minimised(name) else -values).round(12), nan=np.inf)


def pareto_front(first: Floats, second: Floats) -> Flags:
    """Which points no other matches on both costs and beats on one."""
    points, index = np.unique(first + 1j * np.nan_to_num(second), return_inverse=True)
    best_before = np.minimum.accumulate(np.append(np.inf, points.imag[:-1]))
    return ((points.imag < best_before) & np.isfinite(points.real))[index]
