"""Arrays that can grow, and that are stored as they are."""

from bisect import bisect_left
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]
LAST_KEY = np.iinfo(np.int64).max
_MOST_KEYS_COPIED = 20_000  # a larger map stays shared between processes, and additions go to another
_NUMBERS = np.arange(1 << 15)
_NUMBERS.flags.writeable = False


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


def column(name: str, values: Array, dtype: DTypeLike) -> Arrays:
    """The arrays that a `Column` opens."""
    data = np.zeros((len(values) + len(values) // 16 + 8, *values.shape[1:]), dtype)
    data[: len(values)] = values
    return {name: data, f"{name}.size": np.array([len(values)])}


class SortedMap:
    """64-bit keys to row numbers, looked up many at a time. A key may have several rows; a miss gives row 0."""

    __slots__ = ("_keys", "_later", "_rows")

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._keys, self._rows = arrays[f"{name}.keys"], arrays[f"{name}.rows"]
        self._later: SortedMap | None = None

    def add(self, key: int, row: int) -> None:
        if self._later is None and len(self._keys) > _MOST_KEYS_COPIED:
            self._later = SortedMap(sorted_map("", self._keys[:0]), "")
        if self._later:
            self._later.add(key, row)
            return
        at = self._keys.searchsorted(key, "right")
        self._keys = np.concatenate((self._keys[:at], (key,), self._keys[at:]))
        self._rows = np.concatenate((self._rows[:at], (row,), self._rows[at:]))

    def first(self, keys: Array) -> Array:
        at = self._keys.searchsorted(keys)
        rows: Array = self._rows.take(at) * (self._keys.take(at) == keys)
        return np.where(rows, rows, self._later.first(keys)) if self._later else rows

    def rows_of(self, key: int) -> list[int]:
        at, rows = bisect_left(self._keys.data, key), []
        while self._keys.item(at) == key != LAST_KEY:
            rows.append(self._rows.item(at))
            at += 1
        return rows + self._later.rows_of(key) if self._later else rows

    def present(self, keys: Array) -> list[int]:
        found: list[int] = keys[self._keys.take(self._keys.searchsorted(keys)) == keys].tolist()
        return found + self._later.present(keys) if self._later else found


def sorted_map(name: str, keys: Array) -> Arrays:
    """The arrays of a `SortedMap` in which `keys[n]` leads to row n + 1."""
    order = np.argsort(keys, kind="stable")
    return {
        f"{name}.keys": np.concatenate((keys[order], (LAST_KEY,))),
        f"{name}.rows": np.concatenate((order + 1, (0,))),
    }


def narrowed(values: Array) -> Array:
    """Counts or positions in the smallest type that holds them. A process keeps hundreds of small indexes."""
    return values.astype(np.min_scalar_type(values.max(initial=0)))


def numbers(count: int) -> Array:
    """`np.arange`, without making it anew."""
    return _NUMBERS[:count] if count <= len(_NUMBERS) else np.arange(count)


def offsets(lengths: ArrayLike) -> Array:
    """Where each of a series of lists starts when they are laid end to end, and where the last one ends."""
    return np.concatenate(((0,), np.cumsum(lengths, dtype=np.int64)))


def spans(starts: Array, lengths: Array) -> Array:
    """Many `range(start, start + length)`, end to end."""
    positions: Array = (starts + lengths - lengths.cumsum()).repeat(lengths)
    positions += numbers(len(positions))
    return positions


def largest(values: Array, count: int) -> Array:
    """The positions of the largest positive values, in no order."""
    positive = (values > 0).nonzero()[0]
    return positive if len(positive) <= count else positive.take(values.take(positive).argpartition(-count)[-count:])
