"""Many bags of numbered terms, in two flat arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Bags:
    """Bag b holds `terms[starts[b]:starts[b + 1]]`, each a number below `vocabulary_size`."""

    terms: NDArray[np.uint32]
    starts: NDArray[np.uint32]
    vocabulary_size: int

    @classmethod
    def of(cls, bags: Iterable[Sequence[int]], vocabulary_size: int) -> Self:
        bags = list(bags)
        starts = np.cumsum([0, *map(len, bags)], dtype=np.uint32)
        return cls(np.fromiter(chain.from_iterable(bags), np.uint32), starts, vocabulary_size)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts).astype(np.int64)

    @property
    def bag_of_token(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self)), self.lengths)

    def only(self, wanted: NDArray[np.bool_]) -> Self:
        starts = np.cumsum([0, *self.lengths[wanted]], dtype=np.uint32)
        return type(self)(self.terms[wanted[self.bag_of_token]], starts, self.vocabulary_size)
