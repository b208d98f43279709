"""Many settings at once, as arrays: a Python object for each would not reach a million."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wsd_core.arrays import Array, Ints
from wsd_core.cache import digest
from wsd_core.stages import Setting, Value


@dataclass(frozen=True)
class Settings:
    """Setting i gives the parameter `name` the value `levels[name][codes[name][i]]`. Levels are sorted."""

    size: int
    levels: Mapping[str, Array]
    codes: Mapping[str, Ints]

    def __len__(self) -> int:
        return self.size

    @classmethod
    def of(cls, settings: Sequence[Setting]) -> Settings:
        levels, codes = {}, {}
        for name in settings[0]:
            levels[name], codes[name] = np.unique([setting[name] for setting in settings], return_inverse=True)
        return cls(len(settings), levels, codes)

    def crossed(self, name: str, values: Sequence[Value]) -> Settings:
        """Every setting with each of these values in turn."""
        levels = np.unique(values)
        codes = {other: column.repeat(len(levels)) for other, column in self.codes.items()}
        codes[name] = np.tile(np.arange(len(levels), dtype=np.min_scalar_type(len(levels))), self.size)
        return Settings(self.size * len(levels), {**self.levels, name: levels}, codes)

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
        varied = [name for name in names if len(self.levels[name]) > 1]
        if not varied or len(rows) == 1:
            return [rows]
        rows, starts = self.sorted_by(varied, rows)
        return np.split(rows, starts[1:])
