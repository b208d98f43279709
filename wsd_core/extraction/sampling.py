"""A seeded sample from a stream whose length is not known."""

from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class Reservoir[Item]:
    """Vitter's algorithm R, in two steps, so that an item that is not wanted need never be built."""

    def __init__(self, size: int | None, seed: str) -> None:
        self.seen = 0
        self._size, self._random = size, Random(seed).random
        self._kept: dict[int, Item] = {}
        self._slot = 0

    def wants_next(self) -> bool:
        """Count one more item. If the answer is yes, `add` it."""
        self.seen += 1
        if self._size is None or self.seen <= self._size:
            self._slot = self.seen - 1
            return True
        self._slot = int(self._random() * self.seen)
        return self._kept.pop(self._slot, None) is not None

    def add(self, item: Item) -> None:
        self._kept[self._slot] = item

    def items(self) -> list[Item]:
        """In the order in which they came."""
        return list(self._kept.values())
