"""Arrays that can grow, and that are stored as they are."""

from bisect import bisect_left, bisect_right
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]
LAST_KEY = np.iinfo(np.int64).max


class Column:
    """An array with spare rows at its end. Over a copy-on-write map, appending costs a process a page, not a copy."""

    __slots__ = ("data", "size")

    def __init__(self, arrays: Arrays, name: str) -> None:
        self.data = arrays[name]
        self.size = int(arrays[f"{name}.size"][0])

    def append(self, value: Any) -> None:
        if self.size == len(self.data):
            self.data = np.concatenate((self.data, np.zeros_like(self.data)))
        self.data[self.size] = value
        self.size += 1


def column(name: str, values: ArrayLike, dtype: DTypeLike) -> Arrays:
    """The arrays that a `Column` opens."""
    used = np.asarray(values, dtype)
    data = np.zeros((len(used) + len(used) // 16 + 8, *used.shape[1:]), dtype)
    data[: len(used)] = used
    return {name: data, f"{name}.size": np.array([len(used)])}


class SortedMap:
    """64-bit keys to row numbers, looked up many at a time. A key may have several rows; a miss gives row 0."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._keys, self._rows = arrays[f"{name}.keys"], arrays[f"{name}.rows"]

    def add(self, key: int, row: int) -> None:
        at = self._keys.searchsorted(key, "right")
        self._keys = np.concatenate((self._keys[:at], (key,), self._keys[at:]))
        self._rows = np.concatenate((self._rows[:at], (row,), self._rows[at:]))

    def first(self, keys: Array) -> Array:
        at = self._keys.searchsorted(keys)
        rows: Array = self._rows[at] * (self._keys[at] == keys)
        return rows

    def rows_of(self, key: int) -> list[int]:
        begin = bisect_left(self._keys.data, key)
        rows: list[int] = self._rows[begin : bisect_right(self._keys.data, key, begin)].tolist()
        return rows

    def present(self, keys: Array) -> list[int]:
        found: list[int] = keys[self._keys[self._keys.searchsorted(keys)] == keys].tolist()
        return found


def sorted_map(name: str, keys: Array) -> Arrays:
    """The arrays of a `SortedMap` in which `keys[n]` leads to row n + 1."""
    order = np.argsort(keys, kind="stable")
    return {
        f"{name}.keys": np.concatenate((keys[order], (LAST_KEY,))),
        f"{name}.rows": np.concatenate((order + 1, (0,))),
    }


def offsets(lengths: ArrayLike) -> Array:
    """Where each of a series of lists starts when they are laid end to end, and where the last one ends."""
    return np.concatenate(((0,), np.cumsum(lengths, dtype=np.int64)))


def largest(values: Array, count: int) -> Array:
    """The positions of the largest positive values, in no order."""
    positive = (values > 0).nonzero()[0]
    return positive if len(positive) <= count else positive[values[positive].argpartition(-count)[-count:]]
