"""A seeded sample from a stream whose length is not known."""

from typing import Generic, TypeVar

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.cache import digest

Item = TypeVar("Item")


class Reservoir(Generic[Item]):
    """Every item draws a lot, and the lowest lots stay. An item that cannot stay need never be built."""

    def __init__(self, size: int | None, seed: int, name: str) -> None:
        self.seen = 0
        self._size = size
        self._random = np.random.default_rng(int(digest(seed, name), 16))
        self._items: list[Item] = []
        self._lots: list[Floats] = [np.empty(0)]
        self._worst_lot = 1.0

    def offer(self, count: int) -> Ints:
        """Which of the next `count` items to `add`."""
        self.seen += count
        if self._size is None:
            return np.arange(count)
        lots = self._random.random(count)
        wanted = np.flatnonzero(lots < self._worst_lot)
        self._lots.append(lots[wanted])
        return wanted

    def add(self, items: list[Item]) -> None:
        self._items += items
        if self._size is not None and len(self._items) > 2 * self._size:
            self._trim()

    def items(self) -> list[Item]:
        """In the order in which they came."""
        self._trim()
        return self._items

    def _trim(self) -> None:
        if self._size is not None and len(self._items) > self._size:
            lots = np.concatenate(self._lots)
            kept = np.sort(np.argsort(lots)[: self._size])
            self._items, self._lots = [self._items[item] for item in kept.tolist()], [lots[kept]]
            self._worst_lot = lots[kept].max()
