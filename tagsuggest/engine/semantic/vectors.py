"""Vectors by key, and the nearest ones to a query."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnxruntime  # noqa: F401 (loading it after USearch crashes the process)
from usearch.compiled import MetricKind
from usearch.index import Index as Graph
from usearch.index import search

from tagsuggest.engine.arrays import Array, Arrays, Column, SortedMap, column, numbers, sorted_map
from tagsuggest.engine.semantic.encoder import norms, unit

# Up to here a scan takes about a millisecond, and a graph is not worth building.
SCANNED = 25_000


class Vectors:
    """Row 0 holds zeros, and stands for a key that has no vector."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._keys, self._values = Column(arrays, f"{name}_keys"), Column(arrays, f"{name}_vectors")
        self._rows = SortedMap(arrays, f"{name}_rows")
        self._packed_graph = arrays.get(f"{name}_graph")  # the graph reads from it, so it must stay alive
        self._graph: Any = None if self._packed_graph is None else Graph.restore(self._packed_graph.data, view=True)
        self._scanned_from = 1 if self._graph is None else self._keys.size

    def lacks(self, keys: Array) -> Array:
        missing: Array = self._rows.first(keys) == 0
        return missing

    def put(self, key: int, vector: Array) -> None:
        if rows := self._rows.rows_of(key):
            self._values.data[rows[0]] = vector
        else:
            self._rows.add(key, self._keys.size)
            self._keys.append(key)
            self._values.append(vector)

    def units(self, keys: Array) -> Array:
        return unit(self._values.data.take(self._rows.first(keys), axis=0))

    def sums(self, keys: Array, lengths: Array) -> Array:
        """The sum of the `units` in each of several lists of keys, which lie end to end."""
        is_filled = numbers(lengths.max(initial=0)) < lengths[:, None]
        rows = np.zeros(is_filled.shape, np.intp)
        rows[is_filled] = self._rows.first(keys)
        vectors = self._values.data.take(rows, axis=0).astype(np.float32)
        sums: Array = ((1 / norms(vectors)).mT @ vectors)[:, 0]
        return sums

    def nearest(self, vector: Array, count: int) -> Array:
        """The keys of at least the `count` nearest vectors, in the order of the keys."""
        rows = [np.zeros(0, np.uint64)]
        if self._graph is not None:
            rows.append(self._graph.search(vector, count, threads=1).keys)
        if len(rest := self._values.data[self._scanned_from : self._values.size]):
            found = search(rest, vector, min(count, len(rest)), MetricKind.Cos, exact=True, threads=1)
            rows.append(found.keys + self._scanned_from)
        return np.sort(self._keys.data[np.concatenate(rows)])


def vector_arrays(name: str, vectors: Mapping[int, Array], width: int, *, graph: bool = False) -> Arrays:
    """What a `Vectors` opens. `graph` lets a large set get an index for approximate search, which takes time."""
    keys = np.array([*vectors], np.int64)
    values = np.array([np.zeros(width, np.int8), *vectors.values()])
    arrays = sorted_map(f"{name}_rows", keys) | column(f"{name}_vectors", values, np.int8)
    arrays |= column(f"{name}_keys", np.array([0, *vectors]), np.int64)
    if graph and len(keys) > SCANNED:
        index = Graph(ndim=width, metric=MetricKind.Cos, dtype="i8", expansion_add=64)
        index.add(np.arange(1, len(values)), values[1:], threads=1)  # more threads would not be repeatable
        arrays[f"{name}_graph"] = np.frombuffer(index.save() or b"", np.uint8)
    return arrays
