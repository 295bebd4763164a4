"""The state of a collapsed Gibbs sampler, and the distributions that it estimates. The sweeps are in `kernels`."""

from abc import ABC, abstractmethod

import numpy as np

from tagsuggest.engine.topics import kernels
from tagsuggest.engine.topics.bags import Bags
from tagsuggest.engine.topics.kernels import BLOCK, Array

# Rows of topics are padded to whole vector registers, with at least one topic to spare.
ROW_MULTIPLE = 8


class Sampler(ABC):
    """What all four models share: a topic for every token, and each word's counts by topic."""

    def __init__(self, words: Bags, topics: int, alpha: float, beta: float, seed: int) -> None:
        self.words, self.topics, self.alpha, self.beta = words, topics, float(alpha), float(beta)
        self.random = np.random.default_rng(seed)
        self.assigned = self.random.integers(topics, size=len(words.terms), dtype=np.uint16)
        self.sizes = np.bincount(self.assigned, minlength=topics).astype(np.float64)
        self.width = (topics // ROW_MULTIPLE + 1) * ROW_MULTIPLE
        self.lists = sparse_lists(self.word_counts(), padding=self.width - 1)

    @abstractmethod
    def sweep(self) -> None:
        """Redraw every token once."""

    def word_counts(self) -> Array:
        return self.count_by_topic(self.words.terms, self.words.vocabulary_size)

    def count_by_topic(self, row_of_token: Array, rows: int) -> Array:
        cells = row_of_token.astype(np.int64) * self.topics + self.assigned
        return np.bincount(cells, minlength=rows * self.topics).reshape(rows, self.topics)

    def _scratch(self, dtype: type[np.floating], longest_choice: int = 0) -> kernels.Scratch:
        weights, inverse, in_document = np.zeros((3, self.width), dtype)
        return kernels.Scratch(weights, np.zeros(max(self.width + BLOCK, longest_choice)), inverse, in_document)

    def _next_seed(self) -> np.uint64:
        return self.random.integers(2**64, dtype=np.uint64)


class LdaSampler(Sampler):
    """wLDA and tLDA (Eq. 7 and 8): each document has a mixture of topics."""

    def sweep(self) -> None:
        state = (self.words.terms, self.words.starts, self.assigned, self.lists, self.sizes)
        kernels.sweep_documents(*state, self._scratch(np.float64), self.alpha, self.beta, self._next_seed())


class TagTopicSampler(Sampler):
    """TT and UTT (Eq. 9 and 10): each tag has a mixture of topics, and each word is credited to a tag of its post.

    `users` numbers each post's user. If they are all zero, the model is TT.
    """

    def __init__(
        self, words: Bags, tags: Bags, users: Array, topics: int, alpha: float, beta: float, gamma: float, seed: int
    ) -> None:
        super().__init__(words, topics, alpha, beta, seed)
        self.tags, self.users, self.gamma = tags, users.astype(np.uint32), float(gamma)
        posts = words.bag_of_token
        self.credited = tags.terms[tags.starts[posts] + self.random.integers(tags.lengths[posts])]
        tag_topics, user_topics = (
            np.pad(counts.astype(np.float32), ((0, 0), (0, self.width - topics)))
            for counts in (self.tag_counts(), self.user_counts())
        )
        tag_sizes = tag_topics.sum(axis=1, dtype=np.float64)
        self.credits = kernels.Credits(
            tags.terms, tags.starts, self.users, self.credited, tag_topics, tag_sizes, user_topics
        )
        self.scratch = self._scratch(np.float32, longest_choice=int(tags.lengths.max()))

    def sweep(self) -> None:
        state = (self.words.terms, self.words.starts, self.assigned, self.lists, self.sizes, self.scratch, self.credits)
        kernels.sweep_posts(*state, self.alpha, self.beta, self.gamma, self._next_seed())

    def tag_counts(self) -> Array:
        return self.count_by_topic(self.credited, self.tags.vocabulary_size)

    def user_counts(self) -> Array:
        return self.count_by_topic(self.users[self.words.bag_of_token], int(self.users.max()) + 1)


def sparse_lists(counts: Array, padding: int) -> kernels.WordTopics:
    """Lay out each word's non-zero counts, with room for as many topics as it can ever have and a block to spare."""
    room = np.minimum(counts.sum(axis=1), counts.shape[1]) + BLOCK
    first = np.cumsum(room) - room
    used = np.count_nonzero(counts, axis=1)
    words, topics = np.nonzero(counts)
    slots = first[words] + np.arange(len(words)) - (np.cumsum(used) - used)[words]
    lists = kernels.WordTopics(
        first=first.astype(np.uint32),
        end=(first + used).astype(np.uint32),
        topics=np.full(room.sum(), padding, np.uint16),
        counts=np.zeros(room.sum(), np.int32),
    )
    lists.topics[slots], lists.counts[slots] = topics, counts[words, topics]
    return lists
