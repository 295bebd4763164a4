"""Baselines that count: the most popular tags, overall, of the resource and of the user, and BLL+MP_r."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from tagsuggest.engine.baselines.base import Baseline, Ranking, Sizes, Tagging, best_among, best_of

DECAY = 0.5


class MostPopular(Baseline):
    """MP: the site's most used tags, the same for everyone."""

    def __init__(self, past: Sequence[Tagging], sizes: Sizes, seed: int = 0) -> None:
        self.uses = np.zeros(sizes.tags)
        super().__init__(past, sizes)

    def learn(self, post: Tagging) -> None:
        self.uses[list(post.tags)] += 1

    def rank(self, user: int, resource: int, now: float, limit: int) -> Ranking:
        return best_among(self.uses, self.uses > 0, limit)


class ResourcePopular(Baseline):
    """MP_r: the resource's most used tags."""

    def __init__(self, past: Sequence[Tagging], sizes: Sizes, seed: int = 0) -> None:
        self.resource_tags: dict[int, Counter[int]] = defaultdict(Counter)
        super().__init__(past, sizes)

    def learn(self, post: Tagging) -> None:
        self.resource_tags[post.resource].update(post.tags)

    def rank(self, user: int, resource: int, now: float, limit: int) -> Ranking:
        return best_of(self.resource_tags[resource], limit)


class UserAndResource(ResourcePopular):
    """MP_u,r: the user's and the resource's tag counts, normalised and mixed half and half."""

    def __init__(self, past: Sequence[Tagging], sizes: Sizes, seed: int = 0) -> None:
        self.times_used: dict[int, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        super().__init__(past, sizes)

    def learn(self, post: Tagging) -> None:
        super().learn(post)
        for tag in post.tags:
            self.times_used[post.user][tag].append(post.time)

    def strength(self, times: list[float], now: float) -> float:
        return len(times)

    def rank(self, user: int, resource: int, now: float, limit: int) -> Ranking:
        habits = {tag: self.strength(times, now) for tag, times in self.times_used[user].items()}
        return best_of(_mix(habits, self.resource_tags[resource]), limit)


class BaseLevelLearning(UserAndResource):
    """BLL+MP_r: the same mix, but each of the user's uses fades as a power of its age."""

    def strength(self, times: list[float], now: float) -> float:
        return float(sum((max(now - time, 0) + 1) ** -DECAY for time in times))


def _mix(*sides: Mapping[int, float]) -> dict[int, float]:
    mixed: dict[int, float] = defaultdict(float)
    for side in sides:
        total = sum(side.values()) * len(sides)
        for tag, weight in side.items():
            mixed[tag] += weight / total
    return mixed
