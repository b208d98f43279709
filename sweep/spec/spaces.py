"""Parameter spaces: grids to enumerate, or ranges to search."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

import numpy as np

from sweep.spec.settings import Settings, distinct
from wsd_core.arrays import Flags
from wsd_core.errors import WsdError, alternatives
from wsd_core.stages import Parameter, System, Value

log = logging.getLogger(__name__)

MOST_SETTINGS = 5_000_000


class Range(NamedTuple):
    low: float
    high: float
    step: float | None = None
    log: bool = False

    def on_step(self, number: int) -> float:
        """In decimals, so that steps of 0.02 land on 0.3 itself, and not just beside it."""
        return type(self.low)(Decimal(str(self.low)) + Decimal(str(self.step or 1)) * number)


type Axis = tuple[Value, ...] | Range
type Condition = dict[str, tuple[Value, ...]]
"""It holds where each of these parameters has one of its values."""


class Space(NamedTuple):
    """One `[grid]` or `[search]`. It has an axis for every parameter: those not named keep their defaults."""

    axes: dict[str, Axis]
    conditions: dict[str, Condition]
    """For the parameters that are not always drawn, each after those that it depends on."""

    @classmethod
    def read(cls, system: System, table: object, where: str) -> Space:
        axes: dict[str, Axis] = {name: (parameter.default,) for name, parameter in system.parameters.items()}
        conditions = {}
        for name, given in _table(table, where).items():
            place = f"{where}.{name}"
            axes[name] = _axis(system.parameter(name, where), given, place)
            if isinstance(given, Mapping) and "when" in given:
                conditions[name] = read_condition(system, given["when"], f"{place}.when")
        try:
            order = [name for name in TopologicalSorter(conditions).static_order() if name in conditions]
        except CycleError as error:
            raise WsdError(f"{where}: the conditions of {' and '.join(error.args[1][1:])} form a circle.") from error
        for name in order:
            for other, values in conditions[name].items():
                if not isinstance(axis := axes[other], Range) and set(values).isdisjoint(axis):
                    raise WsdError(f"{where}.{name} would never be drawn, since {other} is never {values[0]!r}.")
        return cls(axes, {name: conditions[name] for name in order})

    def undrawn(self, settings: Settings) -> dict[str, Flags]:
        """For each conditional parameter, the settings in which it plays no part."""
        found: dict[str, Flags] = {}
        for name, condition in self.conditions.items():
            found[name] = ~_holds(condition, settings, found)
        return found

    def matches(self, condition: Condition, settings: Settings) -> Flags:
        return _holds(condition, settings, self.undrawn(settings))

    def described(self) -> dict[str, Any]:
        """As an experiment file has it."""
        table: dict[str, Any] = {
            name: axis._asdict() if isinstance(axis, Range) else axis for name, axis in self.axes.items()
        }
        for name, condition in self.conditions.items():
            table[name] = (table[name] if isinstance(table[name], dict) else {"choices": table[name]}) | {
                "when": condition
            }
        return table


def _table(table: object, where: str) -> Mapping[str, Any]:
    if not isinstance(table, Mapping):
        raise WsdError(f"{where} has {table!r}, but it must be a table of parameters.")
    return table


def read_condition(system: System, table: object, where: str) -> Condition:
    return {
        name: _enumerated(_axis(system.parameter(name, where), given, f"{where}.{name}"), f"{where}.{name}")
        for name, given in _table(table, where).items()
    }


def _holds(condition: Condition, settings: Settings, undrawn: Mapping[str, Flags]) -> Flags:
    """A parameter that was not drawn has no value, though the system gets its default."""
    holds = np.ones(len(settings), dtype=bool)
    for name, values in condition.items():
        holds &= settings.matching(name, values) & ~undrawn.get(name, np.False_)
    return holds


def _axis(parameter: Parameter, given: Any, where: str) -> Axis:
    if not isinstance(given, Mapping):
        return read_values(parameter, given, where)
    keys = ("choices", "when") if "choices" in given else (*Range._fields, "when")
    for key in given:
        if key not in keys:
            raise WsdError(f"{where} has the key {key}. {alternatives(key, keys)}")
    return read_values(parameter, given["choices"], where) if "choices" in given else _range(parameter, given, where)


def read_values(parameter: Parameter, given: Any, where: str) -> tuple[Value, ...]:
    if isinstance(given, range):
        _check_size(len(given), where)
    is_list = isinstance(given, list | tuple | range | np.ndarray)
    if is_list and isinstance(parameter.default, tuple):
        # For such a parameter, [1, 2] is one value.
        is_list = any(isinstance(item, list | tuple | None) or item == "None" for item in given)
    if is_list and not len(given):
        raise WsdError(f"{where} is empty. Give it a value, or leave it out for the default.")
    values = [parameter.checked(value, where) for value in (given if is_list else [given])]
    # Counts from np.linspace are floats. But beside 0.5, a 1.0 is a share, which scikit-learn tells from a count.
    if type(parameter.default) is int and all(type(value) in (int, float) and value % 1 == 0 for value in values):  # type: ignore[operator]
        values = [int(value) for value in values]  # type: ignore[arg-type]
    return distinct(values)


def _range(parameter: Parameter, given: Mapping[str, Any], where: str) -> Range:
    if (isinstance(parameter.default, bool | str) and not parameter.is_open) or parameter.choices:
        raise WsdError(f"{where} cannot be a range. List its values.")
    if not {"low", "high"} <= given.keys():
        raise WsdError(f"{where} is a range, so it needs both low and high. For a list of values, write choices.")
    if parameter.is_open:
        has_fractions = float in {type(parameter.default), *(type(given.get(key)) for key in ("low", "high", "step"))}
        parameter = replace(parameter, default=0.0 if has_fractions else 0, any_type=False)
    low, high = (parameter.checked(given[end], f"{where}.{end}") for end in ("low", "high"))
    step = given.get("step")
    if step is not None:
        step = Parameter("step", parameter.default, "a step", low=1e-12).checked(step, f"{where}.step")
    found = Range(low, high, step, Parameter("log", False).checked(given.get("log", False), where))  # type: ignore[arg-type]
    if found.low > found.high:
        raise WsdError(f"{where} runs from {low} down to {high}. Swap low and high.")
    if found.log and (found.low <= 0 or step):
        raise WsdError(f"{where} has log = true, which needs a low above 0, and no step.")
    return found


def _check_size(n_settings: int, where: str) -> None:
    if n_settings > MOST_SETTINGS:
        raise WsdError(
            f"{where} has {n_settings:,} settings, but the limit is {MOST_SETTINGS:,}. Thin it out, or search it."
        )


def enumerate_grids(system: System, grids: Sequence[Space], exclusions: Sequence[Condition], source: str) -> Settings:
    """Each grid's combinations in the order of their parameter tuples, less repeats and what an exclusion matches."""
    sizes = [math.prod(_size(axis, f"{source}: grid.{name}") for name, axis in grid.axes.items()) for grid in grids]
    _check_size(sum(sizes), f"{source}: the grid")
    parts = [_combinations(system, grid) for grid in grids]
    settings = Settings.joined(parts)
    kept = np.ones(len(settings), dtype=bool)
    for exclusion in exclusions:
        excluded = np.hstack([grid.matches(exclusion, part) for grid, part in zip(grids, parts, strict=True)])
        if not excluded.any():
            log.warning("%s: the exclusion %s matches no setting.", source, exclusion)
        kept &= ~excluded
    if not len(rows := kept.nonzero()[0]):
        raise WsdError(f"{source}: the exclusions leave no setting.")
    if len(grids) > 1 or grids[0].conditions:
        rows = rows[np.sort(np.unique(settings.keys()[rows], return_index=True)[1])]
    return settings.take(rows)


def _combinations(system: System, grid: Space) -> Settings:
    settings = Settings(1, {}, {})
    for name, axis in grid.axes.items():
        settings = settings.crossed(name, _enumerated(axis, name))
    for name, undrawn in grid.undrawn(settings).items():
        settings = settings.overridden(name, system.parameters[name].default, undrawn)
    return settings


def _size(axis: Axis, where: str) -> int:
    if not isinstance(axis, Range):
        return len(axis)
    if axis.log or (axis.step is None and isinstance(axis.low, float)):
        raise WsdError(f"{where} is a range that must be listed in full, so it needs a step, and cannot be log.")
    return int((axis.high - axis.low) / (axis.step or 1) + 1e-9) + 1


def _enumerated(axis: Axis, where: str) -> tuple[Value, ...]:
    if not isinstance(axis, Range):
        return axis
    _check_size(size := _size(axis, where), where)
    return tuple(map(axis.on_step, range(size)))
