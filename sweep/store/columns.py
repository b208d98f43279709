"""How parameters become columns, in the tables and in the study."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sweep.spec.experiment import Experiment
from sweep.spec.objectives import OUR_COLUMNS
from sweep.spec.settings import Settings, distinct, is_plain
from sweep.spec.spaces import Axis, Range
from wsd_core.stages import Value, value_text

NULLABLE: dict[type, Any] = {bool: "boolean", int: "Int64", float: "float64", str: "str"}


class Column(NamedTuple):
    name: str
    parameter: str
    axis: Axis
    kind: type | None
    """None where the values differ in type, or are None or tuples. They are then written as text."""
    default: Value

    def shown(self, value: Value) -> Any:
        return value if self.kind else value_text(value)

    @property
    def is_varied(self) -> bool:
        return self.axis.low < self.axis.high if isinstance(self.axis, Range) else len(self.axis) > 1


def parameter_columns(experiment: Experiment) -> list[Column]:
    """A parameter that is named like a column of ours, such as `hubs`, gets the column `param_hubs`."""
    taken, columns = {*OUR_COLUMNS, *experiment.system.figures}, []
    for name, default in experiment.default.items():
        axes = [space.axes[name] for space in experiment.spaces]
        values = distinct(value for axis in axes for value in (axis[:2] if isinstance(axis, Range) else axis))
        is_number = isinstance(axes[0], Range) and not isinstance(default, str | tuple)
        is_typed = is_plain(values if default is None or is_number else [*values, default])
        axis, column = experiment.axes[name], name
        while column.removeprefix("tune_").removeprefix("test_") in taken or (
            column != name and column in experiment.axes
        ):
            column = f"param_{column}"
        kind = type(values[0]) if is_typed or isinstance(axis, Range) else None
        columns.append(Column(column, name, axis, kind, default))
    return columns


def column_values(experiment: Experiment, settings: Settings, nullable: bool = False) -> dict[str, Any]:
    """A value is missing where its parameter was not drawn."""
    undrawn, found = experiment.undrawn(settings), {}
    for column in parameter_columns(experiment):
        levels, codes = settings.levels[column.parameter], settings.codes[column.parameter]
        if column.kind and not (nullable or levels.dtype.hasobject or column.parameter in undrawn):
            found[column.name] = levels[codes]
            continue
        # A default of another type than a range's numbers has no place in their column.
        fits = (column.kind, int) if column.kind is float else (column.kind,)
        shown = [column.shown(level) if not column.kind or type(level) in fits else None for level in levels.tolist()]
        places = np.where(undrawn.get(column.parameter, False), -1, codes.astype(np.int64))
        found[column.name] = pd.array([*shown, None], dtype=NULLABLE[column.kind or str]).take(places)
    return found


def described_columns(experiment: Experiment) -> dict[str, Any]:
    """For run.json."""
    columns = parameter_columns(experiment)
    return {
        "parameters": [column.name for column in columns],
        "varied": [column.name for column in columns if column.is_varied],
        "log_scale": [column.name for column in columns if isinstance(column.axis, Range) and column.axis.log],
        "columns": {
            column.name: {"parameter": column.parameter, "is_text": not column.kind, "default": column.default}
            for column in columns
        },
    }
