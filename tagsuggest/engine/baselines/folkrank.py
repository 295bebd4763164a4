"""Adapted PageRank and FolkRank (Hotho et al., 2006): weight spread over the graph of users, resources and tags."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array, csr_array

from tagsuggest.engine.baselines.base import Baseline, Ranking, Sizes, Tagging, best_among

DAMPING = 0.7
ITERATIONS = 10


class AdaptedPageRank(Baseline):
    """PageRank that jumps to any node, but most often to the user and the resource."""

    def __init__(self, past: Sequence[Tagging], sizes: Sizes, seed: int = 0) -> None:
        # The nodes are the tags, then the users, then the resources.
        self.first_user = sizes.tags
        self.first_resource = sizes.tags + sizes.users
        self.nodes = sum(sizes)
        self.settled = self._edges(past)
        # New posts go in a matrix of their own, because adding to the large one would copy it.
        self.recent = self._edges([])
        self.degree: np.ndarray = self.settled.sum(axis=1)

    def learn(self, post: Tagging) -> None:
        edges = self._edges([post])
        self.recent = self.recent + edges
        self.degree += edges.sum(axis=1)

    def rank(self, user: int, resource: int, now: float, limit: int) -> Ranking:
        weights = self.spread(self.preference(self.first_user + user, self.first_resource + resource))
        return best_among(weights, self.degree[: self.first_user] > 0, limit)

    def preference(self, *preferred: int) -> np.ndarray:
        """Tags, users and resources each share one unit, of which a preferred node takes half."""
        preference = (self.degree > 0).astype(np.float32)
        for first, end in pairwise((0, self.first_user, self.first_resource, self.nodes)):
            kind = preference[first:end]
            for node in preferred:
                if first <= node < end:
                    preference[node] *= 1 + kind.sum()
            kind /= max(kind.sum(), 1)
        return preference

    def spread(self, preference: np.ndarray) -> np.ndarray:
        """Iterate w = d·A·w + (1 − d)·p, where each node shares its weight among its edges."""
        weights, degree = preference, np.maximum(self.degree, 1)
        for _ in range(ITERATIONS):
            shares = weights / degree
            weights = DAMPING * (self.settled @ shares + self.recent @ shares) + (1 - DAMPING) * preference
        return weights

    def _edges(self, posts: Sequence[Tagging]) -> "csr_array[np.float32]":
        """Each use of a tag joins its user, its resource and the tag to one another."""
        uses = [
            (tag, self.first_user + post.user, self.first_resource + post.resource)
            for post in posts
            for tag in post.tags
        ]
        triangles = np.array(uses, np.int32).reshape(-1, 3)
        ends = triangles[:, [0, 0, 1, 1, 2, 2]].ravel(), triangles[:, [1, 2, 0, 2, 0, 1]].ravel()
        return coo_array((np.ones(len(ends[0]), np.float32), ends), shape=(self.nodes, self.nodes)).tocsr()


class FolkRank(AdaptedPageRank):
    """Adapted PageRank less the weights with nobody preferred. Spreading is linear, so one pass does both."""

    def preference(self, *preferred: int) -> np.ndarray:
        difference: np.ndarray = super().preference(*preferred) - super().preference()
        return difference
