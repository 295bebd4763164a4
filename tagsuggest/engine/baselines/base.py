"""What every baseline takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np


class Tagging(NamedTuple):
    """A post without its text. Users, resources and tags are each numbered from 0, in order of first appearance."""

    user: int
    resource: int
    tags: tuple[int, ...]
    time: float


class Sizes(NamedTuple):
    """How many of each there will ever be, so that arrays need not grow."""

    users: int
    resources: int
    tags: int


Ranking = list[tuple[int, float]]


class Baseline(ABC):
    def __init__(self, past: Sequence[Tagging], sizes: Sizes, seed: int = 0) -> None:
        for post in past:
            self.learn(post)

    @abstractmethod
    def learn(self, post: Tagging) -> None: ...

    @abstractmethod
    def rank(self, user: int, resource: int, now: float, limit: int) -> Ranking:
        """The best tags, with their scores."""


def best_of(scores: Mapping[int, float], limit: int) -> Ranking:
    """Ties go to the older tag."""
    return sorted(scores.items(), key=lambda scored: (-scored[1], scored[0]))[:limit]


def best_among(scores: np.ndarray, known: np.ndarray, limit: int) -> Ranking:
    """The same for a score of every tag, of which only those seen so far may be offered."""
    tags = np.flatnonzero(known)
    if len(tags) > limit:
        tags = tags[scores[tags] >= np.partition(scores[tags], -limit)[-limit]]
    return best_of(dict(zip(tags.tolist(), scores[tags].tolist(), strict=True)), limit)
