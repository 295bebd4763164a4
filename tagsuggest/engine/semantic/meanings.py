"""The vectors of one index's posts and tags, and what they say about a query."""

from collections.abc import Callable, Mapping
from itertools import repeat

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays, largest
from tagsuggest.engine.index import EVERY_POST, Index
from tagsuggest.engine.scores import look_up
from tagsuggest.engine.semantic.encoder import Encoder, tag_text, unit
from tagsuggest.engine.semantic.vectors import Vectors, vector_arrays
from tagsuggest.engine.vocabulary import ID

NEAREST_POSTS, NEAREST_NAMES, PROPOSED = 30, 8, 14
POSTS_IN_A_CENTROID = 8
_SHARPNESS = np.array([[4.0], [12.0], [30.0]], np.float32)
FEATURES = {
    "votes": 30,
    "steep votes": 30,
    "steepest votes": 30,
    "nearest post": 3,
    "name": 3,
    "centroid": 3,
    "mean": 3,
}
CONTEXT = {"nearest post": 3, "farthest post": 3}


class Meanings:
    """It may hold vectors that the index no longer has posts for. Only what the index has is ever used."""

    def __init__(self, index: Index, arrays: Arrays) -> None:
        self.posts, self.names = Vectors(arrays, "post"), Vectors(arrays, "name")
        slots = index.newest(EVERY_POST, index.size)
        sources = index.sources.data[slots]
        due = self.posts.lacks(sources)
        if "ties" in arrays:  # of the posts as they were encoded; an edit gives a post another
            due |= ~look_up(arrays["ties"], index.ties.data[slots])[1]
        self._posts_due: list[int] = sources[due].tolist()
        self._names_due = self._unnamed(index.tags.in_use())
        self._slots_seen, self._links_seen = index.created.size, index.link_tags.size

    def catch_up(
        self, index: Index, encoder: Encoder, texts: Callable[[list[int]], Mapping[int, str]], most: int
    ) -> None:
        """Encode the newest posts and tags that are new or edited, `most` of each. `texts` finds posts by source."""
        slots = range(self._slots_seen, index.created.size)
        starts = index.link_starts.data
        self._posts_due += [index.sources.data.item(slot) for slot in slots if starts[slot] < starts[slot + 1]]
        if self._links_seen < index.link_tags.size:
            tag_rows = index.link_tags.data[self._links_seen : index.link_tags.size]
            self._names_due += self._unnamed(np.unique(index.tags.forms.data[tag_rows, ID]))
        self._slots_seen, self._links_seen = index.created.size, index.link_tags.size

        if sources := [source for source in _take_last(self._posts_due, most) if index.count(source)]:
            for source, text in texts(sources).items():
                self.posts.put(source, encoder.encode(text))
        for tag in _take_last(self._names_due, most):
            if spelling := index.tags.spelling(tag):
                self.names.put(tag, encoder.encode(tag_text(spelling)))

    def covers(self, index: Index) -> bool:
        return len(self._posts_due) <= index.size // 5

    def _unnamed(self, tags: Array) -> list[int]:
        missing: list[int] = tags[self.names.lacks(tags)].tolist()
        return missing


def meaning_arrays(
    posts: Mapping[int, Array], names: Mapping[int, Array], width: int, *, graph: bool = False
) -> Arrays:
    return vector_arrays("post", posts, width, graph=graph) | vector_arrays("name", names, width, graph=graph)


def _take_last(due: list[int], count: int) -> list[int]:
    taken = due[-count:]
    del due[-count:]
    return taken


class Likeness:
    """One index's answer to a query's vector."""

    def __init__(self, index: Index, meanings: Meanings, vector: Array, floor: float) -> None:
        self._index, self._meanings, self._vector, self._floor = index, meanings, vector, floor
        self._query = unit(vector)
        # Until the next run the nearest vectors may be of posts that are gone.
        for count in (NEAREST_POSTS, NEAREST_POSTS * 20):
            sources = meanings.posts.nearest(vector, count)
            slots, _, _ = index.postings.newest(sources.tolist(), repeat(1))
            if len(slots) >= len(sources) * 0.8:
                break
        cosines = self._above_floor(meanings.posts.units(index.sources.data[slots]) @ self._query)
        best = largest(cosines, NEAREST_POSTS)
        self._cosines = cosines[best]
        links, self._post_of = index.links(slots[best])
        self._tags = index.link_tags.data[links].astype(np.intp)
        self._votes = np.exp(_SHARPNESS * self._cosines)
        self._votes /= self._votes.sum(1, keepdims=True) + 1e-9

    def propose(self) -> list[int]:
        """The ids of the tags of the nearest posts, and of those with the nearest names."""
        tags = self._index.tags
        votes = np.bincount(self._index.group(self._tags), self._votes[1].take(self._post_of))
        named = self._meanings.names.nearest(self._vector, NEAREST_NAMES)
        return [
            *tags.forms.data[self._tags[largest(votes, PROPOSED)], ID].tolist(),
            *named[tags.uses(named) > 0].tolist(),
        ]

    def measure(self, ids: Array) -> tuple[Array, list[float]]:
        """`FEATURES` and `CONTEXT`."""
        index = self._index
        on_post = np.zeros((len(self._cosines), len(ids) + 1), np.float32)
        on_post[self._post_of, index.locate(index.tags.rows(ids), self._tags)] = 1
        slots, lengths, _ = index.postings.newest(ids.tolist(), repeat(POSTS_IN_A_CENTROID))
        counts = np.array(lengths)
        used = counts > 0
        sums = np.zeros((len(ids), len(self._query)), np.float32)
        sums[used] = self._meanings.posts.sums(index.sources.data[slots], counts[used])
        cosines = (
            self._meanings.names.units(ids) @ self._query * used,
            unit(sums) @ self._query,
            sums @ self._query / np.maximum(counts, 1),
        )
        nearest = (on_post[:, 1:] * self._cosines[:, None]).max(0, initial=0, keepdims=True)
        table = np.concatenate((self._votes @ on_post[:, 1:], nearest, self._above_floor(np.array(cosines)) * used))
        return table, [self._cosines.max(initial=0), self._cosines.min(initial=1)]

    def _above_floor(self, cosines: Array) -> Array:
        above: Array = np.maximum((cosines - self._floor) / (1 - self._floor) + 0.1, 0)
        return above
