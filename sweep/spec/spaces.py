"""Parameter spaces: a grid to enumerate, or ranges to search."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from sweep.spec.settings import Settings
from wsd_core.errors import WsdError, alternatives
from wsd_core.stages import Parameter, System, Value

MOST_SETTINGS = 5_000_000


class Range(NamedTuple):
    low: float
    high: float
    step: float | None = None
    log: bool = False


Axis = tuple[Value, ...] | Range


def read_axes(system: System, table: object, where: str) -> dict[str, Axis]:
    """An axis for every parameter: a value, a list, or a range. Those not named keep their defaults."""
    axes: dict[str, Axis] = {name: (parameter.default,) for name, parameter in system.parameters.items()}
    for name, given in _table(table, where).items():
        parameter, place = system.parameter(name, where), f"{where}.{name}"
        axes[name] = _range(parameter, given, place) if isinstance(given, Mapping) else _values(parameter, given, place)
    return axes


def _table(table: object, where: str) -> Mapping[str, Any]:
    if not isinstance(table, Mapping):
        raise WsdError(f"{where} has {table!r}, but it must be a table of parameters.")
    return table


def _values(parameter: Parameter, given: Any, where: str) -> tuple[Value, ...]:
    if isinstance(given, range):
        check_size(len(given), where)
    listed = given if isinstance(given, list | tuple | range | np.ndarray) else [given]
    if not len(listed):
        raise WsdError(f"{where} is empty. Give it a value, or leave it out for the default.")
    return tuple(sorted({parameter.checked(value, where) for value in listed}))


def _range(parameter: Parameter, given: Mapping[str, Any], where: str) -> Range:
    for key in given:
        if key not in Range._fields:
            raise WsdError(f"{where} has the key {key}. {alternatives(key, Range._fields)}")
    if isinstance(parameter.default, bool | str) or parameter.choices:
        raise WsdError(f"{where} cannot be a range. List its values.")
    if not {"low", "high"} <= given.keys():
        raise WsdError(f"{where} is a range, so it needs both low and high.")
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


def check_size(n_settings: int, where: str) -> None:
    if n_settings > MOST_SETTINGS:
        raise WsdError(
            f"{where} has {n_settings:,} settings, but the limit is {MOST_SETTINGS:,}. Thin it out, or search it."
        )


def grid(system: System, axes: Mapping[str, Axis], exclusions: object, source: str) -> Settings:
    """Every combination, in the order of their parameter tuples, less those that match a whole exclusion."""
    sizes = [_size(axis, f"{source}: grid.{name}") for name, axis in axes.items()]
    check_size(math.prod(sizes), f"{source}: the grid")
    settings = Settings(1, {}, {})
    for (name, axis), size in zip(axes.items(), sizes, strict=True):
        settings = settings.crossed(name, _steps(axis, size) if isinstance(axis, Range) else axis)

    if not isinstance(exclusions, list | tuple):
        raise WsdError(f"{source}: exclude must be a list of tables. Write each as [[exclude]].")
    kept, where = np.ones(len(settings), dtype=bool), f"{source}: exclude"
    for exclusion in exclusions:
        matches = np.ones(len(settings), dtype=bool)
        for name, given in _table(exclusion, where).items():
            values = _values(system.parameter(name, where), given, f"{where}.{name}")
            matches &= np.isin(settings.levels[name], values)[settings.codes[name]]
        kept &= ~matches
    if not kept.any():
        raise WsdError(f"{source}: the exclusions leave no setting.")
    return settings.take(kept.nonzero()[0])


def _size(axis: Axis, where: str) -> int:
    if not isinstance(axis, Range):
        return len(axis)
    if axis.log or (axis.step is None and isinstance(axis.low, float)):
        raise WsdError(f"{where} is a range in a grid, so it needs a step, and cannot be log.")
    low, high, step = _decimals(axis)
    return int((high - low) / step) + 1


def _steps(axis: Range, size: int) -> Sequence[Value]:
    low, _, step = _decimals(axis)
    return [type(axis.low)(low + step * number) for number in range(size)]


def _decimals(axis: Range) -> list[Decimal]:
    """So that steps of 0.02 land on 0.3 itself, and not just beside it."""
    return [Decimal(str(number)) for number in (axis.low, axis.high, axis.step or 1)]


def distribution(axis: Axis, is_search: bool) -> dict[str, Any]:
    """As Optuna writes one in JSON."""
    if not isinstance(axis, Range):
        if is_search or isinstance(axis[0], bool | str):
            return {"type": "categorical", "choices": axis}
        # A grid's numbers are plotted as numbers.
        axis = Range(min(axis), max(axis))  # type: ignore[arg-type]
    kind = int if isinstance(axis.low, int) else float
    step = {"step": kind(axis.step)} if is_search and axis.step else {}
    return {"type": kind.__name__, "low": axis.low, "high": kind(axis.high), "log": axis.log, **step}
