"""Many settings at once, as arrays: a Python object for each would not reach a million."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wsd_core.arrays import Array, Flags, Ints
from wsd_core.cache import digest
from wsd_core.stages import Setting, Value

MOST_REMEMBERED = 256


@dataclass(frozen=True)
class Settings:
    """Setting i gives the parameter `name` the value `levels[name][codes[name][i]]`. Levels are sorted."""

    size: int
    levels: Mapping[str, Array]
    codes: Mapping[str, Ints]
    _branches: dict[object, list[Ints]] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return self.size

    @classmethod
    def of(cls, settings: Sequence[Setting]) -> Settings:
        coded = {name: _coded([setting[name] for setting in settings]) for name in settings[0]}
        return cls(len(settings), *({name: pair[part] for name, pair in coded.items()} for part in (0, 1)))

    @classmethod
    def joined(cls, parts: Sequence[Settings]) -> Settings:
        """The parts' settings, end to end."""
        levels, codes = {}, {}
        for name in parts[0].levels:
            levels[name], renumbered = _coded([level for part in parts for level in part.levels[name].tolist()])
            starts = np.cumsum([0, *(len(part.levels[name]) for part in parts)])
            codes[name] = np.hstack(
                [renumbered[at:][part.codes[name]] for at, part in zip(starts, parts, strict=False)]
            )
        return cls(sum(map(len, parts)), levels, codes)

    def crossed(self, name: str, values: Sequence[Value]) -> Settings:
        """Every setting with each of these values in turn, in their sorted order."""
        levels, new = _coded(values)
        codes = {other: column.repeat(len(levels)) for other, column in self.codes.items()}
        codes[name] = np.tile(np.unique(new), self.size)
        return Settings(self.size * len(levels), {**self.levels, name: levels}, codes)

    def overridden(self, name: str, value: Value, where: Flags) -> Settings:
        levels, renumbered = _coded([*self.levels[name].tolist(), value])
        codes = np.where(where, renumbered[-1], renumbered[self.codes[name]])
        return Settings(self.size, {**self.levels, name: levels}, {**self.codes, name: codes})

    def matching(self, name: str, values: Sequence[Value]) -> Flags:
        """Which settings have one of these values. Floats that differ only by rounding are the same."""
        return np.array([is_among(level, values) for level in self.levels[name].tolist()])[self.codes[name]]

    def take(self, rows: Ints) -> Settings:
        return Settings(len(rows), self.levels, {name: codes[rows] for name, codes in self.codes.items()})

    def column(self, name: str) -> Array:
        return self.levels[name][self.codes[name]]

    def value(self, name: str, row: int) -> Value:
        return self.levels[name].item(self.codes[name][row])

    def setting(self, row: int) -> Setting:
        return {name: self.value(name, row) for name in self.levels}

    def keys(self) -> Ints:
        """A 64-bit name for each setting that depends on its values alone (Zobrist hashing)."""
        keys = np.zeros(self.size, dtype=np.uint64)
        for name, levels in self.levels.items():
            parts = [int(digest(name, level)[:16], 16) for level in levels.tolist()]
            keys ^= np.array(parts, dtype=np.uint64)[self.codes[name]]
        return keys

    def sorted_by(self, names: Sequence[str], rows: Ints) -> tuple[Ints, Ints]:
        """`rows` in the order of these parameters, and where each new combination of them starts."""
        columns = [codes for name in names if (codes := self.codes[name][rows]).min() < codes.max()]
        if not columns:
            return rows, np.zeros(1, dtype=np.int64)
        order = np.lexsort(columns[::-1])
        starts = np.zeros(len(rows), dtype=bool)
        starts[0] = True
        for codes in columns:
            codes = codes[order]
            starts[1:] |= codes[1:] != codes[:-1]
        return rows[order], starts.nonzero()[0]

    def branches(self, names: Sequence[str], rows: Ints) -> list[Ints]:
        """`rows`, in groups that agree on these parameters."""
        varied = tuple(name for name in names if len(self.levels[name]) > 1)
        if not varied or len(rows) == 1:
            return [rows]
        # Every word of a task asks the same, and on a small word the asking would cost as much as its stages.
        key = (varied, rows.tobytes()) if self.size <= MOST_REMEMBERED else None
        if key and key in self._branches:
            return self._branches[key]
        ordered, starts = self.sorted_by(varied, rows)
        found = np.split(ordered, starts[1:])
        if key:
            self._branches[key] = found
        return found


def is_among(value: Value, values: Sequence[Value]) -> bool:
    if isinstance(value, float):
        return any(isinstance(other, int | float) and math.isclose(value, other) for other in values)
    return value in values


def is_plain(values: Iterable[Value]) -> bool:
    """Whether they all have one type that a column can have."""
    kinds = set(map(type, values))
    return len(kinds) == 1 and kinds <= {bool, int, float, str}


def distinct(values: Iterable[Value]) -> tuple[Value, ...]:
    """Sorted: None, then numbers, text and tuples. Python takes 1, 1.0 and True for one value, but a system may not."""
    return tuple(sorted({repr(value): value for value in values}.values(), key=_order))


def _order(value: Value) -> tuple[Any, ...]:
    if isinstance(value, tuple):
        return 3, [*map(_order, value)]
    return (0,) if value is None else (2, value) if isinstance(value, str) else (1, value, repr(value))


def _coded(values: Sequence[Value]) -> tuple[Array, Ints]:
    found = distinct(values)
    numbers = {repr(value): number for number, value in enumerate(found)}
    codes = np.array([numbers[repr(value)] for value in values], dtype=np.min_scalar_type(len(found)))
    return np.array(found) if is_plain(found) else np.fromiter(found, object), codes
