"""Our methods and the baselines, behind one interface."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import islice, tee
from typing import NamedTuple, Protocol, TypeVar

from tagsuggest.engine.baselines.base import Baseline, Sizes, Tagging
from tagsuggest.engine.baselines.counts import BaseLevelLearning, MostPopular, ResourcePopular, UserAndResource
from tagsuggest.engine.baselines.folkrank import AdaptedPageRank, FolkRank
from tagsuggest.engine.baselines.pitf import PITF
from tagsuggest.engine.document import Entry
from tagsuggest.engine.keys import tag_key, url_key
from tagsuggest.engine.methods import METHODS
from tagsuggest.engine.recommend import allowed
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.view import Query, View
from tagsuggest.evaluation.protocols import Split

BASELINES: dict[str, type[Baseline]] = {
    "MP": MostPopular,
    "MP_r": ResourcePopular,
    "MP_ur": UserAndResource,
    "BLL+MP_r": BaseLevelLearning,
    "APR": AdaptedPageRank,
    "FolkRank": FolkRank,
    "PITF": PITF,
}

Key = TypeVar("Key")
Diversifier = Callable[[Iterator[Suggestion], int, View], list[Suggestion]]


class Answer(NamedTuple):
    """A list of at most k tag keys with their scores, and the k best scores before diversifying."""

    diversifier: str
    k: int
    offered: list[tuple[str, float]]
    best_scores: list[float]


class Contestant(Protocol):
    def answers(self, post: Entry, view: View, cutoffs: Sequence[int]) -> Iterator[Answer]:
        """Predict the post's tags without looking at them."""

    def learn(self, post: Entry) -> None: ...


class MethodContestant:
    def __init__(self, name: str, diversifiers: Mapping[str, Diversifier]) -> None:
        self._method, self._diversifiers = METHODS[name], diversifiers

    def answers(self, post: Entry, view: View, cutoffs: Sequence[int]) -> Iterator[Answer]:
        query = Query(post.url, post.title, post.description, (), post.created)
        # The method ranks once, and each list reads its own copy of the ranking.
        (ranked,) = tee(allowed(self._method(query, view), query, view), 1)
        for k in cutoffs:
            best_scores = [found.score for found in islice(copy(ranked), k)]
            for name, diversify in self._diversifiers.items():
                offered = [(tag_key(found.tag), found.score) for found in diversify(copy(ranked), k, view)]
                yield Answer(name, k, offered, best_scores)

    def learn(self, post: Entry) -> None:
        """Nothing to do: the next view has the post."""


class Numbering:
    """Numbers for a history's users, resources and tags, in order of first appearance."""

    def __init__(self, split: Split) -> None:
        entries = [sample.entry for sample in (*split.past, *split.tests)]
        self._users = _numbered(entry.owner for entry in entries)
        self._resources = _numbered(map(_resource, entries))
        self._tags = _numbered(tag_key(tag) for entry in entries for tag in entry.tags)
        self.tag_keys = list(self._tags)
        self.sizes = Sizes(len(self._users), len(self._resources), len(self._tags))
        self.past = [self.tagging(sample.entry) for sample in split.past]

    def tagging(self, post: Entry) -> Tagging:
        tags = tuple(sorted({self._tags[tag_key(tag)] for tag in post.tags}))
        return Tagging(self._users[post.owner], self._resources[_resource(post)], tags, post.created)


def _numbered(keys: Iterable[Key]) -> dict[Key, int]:
    return {key: number for number, key in enumerate(dict.fromkeys(keys))}


def _resource(post: Entry) -> str:
    return url_key(post.url) or f"{post.title} {post.created}"


class BaselineContestant:
    def __init__(self, name: str, numbering: Numbering, seed: int) -> None:
        self._numbering = numbering
        self._baseline = BASELINES[name](numbering.past, numbering.sizes, seed)

    def answers(self, post: Entry, view: View, cutoffs: Sequence[int]) -> Iterator[Answer]:
        user, resource, _, now = self._numbering.tagging(post)
        ranking = self._baseline.rank(user, resource, now, max(cutoffs))
        offered = [(self._numbering.tag_keys[tag], score) for tag, score in ranking]
        for k in cutoffs:
            yield Answer("none", k, offered[:k], [score for _, score in offered[:k]])

    def learn(self, post: Entry) -> None:
        self._baseline.learn(self._numbering.tagging(post))
