"""Pairwise interaction tensor factorisation (Rendle and Schmidt-Thieme, 2010), with Bayesian personalised ranking."""

from collections.abc import Sequence

import numba
import numpy as np

from tagsuggest.engine.baselines.base import Baseline, Ranking, Sizes, Tagging, best_among

FACTORS = 64
EPOCHS = 10
RIVALS = 200
LEARNING_RATE = 0.03
REGULARISATION = 5e-5
INITIAL_SPREAD = 0.01
# Past this lead over a rival the gradient is under 0.001, and the step is not worth its time.
SAFE_LEAD = 7.0


class PITF(Baseline):
    """A tag has factors for users and factors for resources; its score is the sum of the two dot products."""

    def __init__(self, past: Sequence[Tagging], sizes: Sizes, seed: int = 0) -> None:
        self.random = np.random.default_rng(seed)
        self.users, self.resources, self.tags = (
            self.random.normal(0, INITIAL_SPREAD, shape).astype(np.float32)
            for shape in ((sizes.users, FACTORS), (sizes.resources, FACTORS), (sizes.tags, 2 * FACTORS))
        )
        self.known = np.zeros(sizes.tags, bool)
        self._fit(past)

    def learn(self, post: Tagging) -> None:
        """Give the new post as many steps as each earlier one had."""
        self._fit([post])

    def rank(self, user: int, resource: int, now: float, limit: int) -> Ranking:
        return best_among(self.tags @ np.append(self.users[user], self.resources[resource]), self.known, limit)

    def _fit(self, posts: Sequence[Tagging]) -> None:
        if not posts:
            return
        contexts = np.array([(post.user, post.resource) for post in posts])
        starts = np.cumsum([0, *(len(post.tags) for post in posts)])
        uses = np.array([tag for post in posts for tag in post.tags])
        self.known[uses] = True
        known = np.flatnonzero(self.known)
        for _ in range(EPOCHS):
            order, rivals = self.random.permutation(len(posts)), self.random.permutation(known)
            _descend(order, contexts, starts, uses, rivals, self.users, self.resources, self.tags)


@numba.njit(nogil=True, fastmath=True)
def _descend(
    order: np.ndarray,
    contexts: np.ndarray,
    starts: np.ndarray,
    uses: np.ndarray,
    rivals: np.ndarray,
    users: np.ndarray,
    resources: np.ndarray,
    tags: np.ndarray,
) -> None:
    """One pass over the posts. Each use of a tag is pushed above the next few rivals that its post lacks.

    Loops stand in for array assignments, which take numba seconds to compile.
    """
    kept = np.float32(1 - LEARNING_RATE * REGULARISATION)
    last_seen_on = np.full(len(tags), -1)
    context = np.zeros(2 * FACTORS, np.float32)
    turn = 0
    for post in order:
        user, resource = users[contexts[post, 0]], resources[contexts[post, 1]]
        for factor in range(FACTORS):
            context[factor], context[FACTORS + factor] = user[factor], resource[factor]
        chosen = uses[starts[post] : starts[post + 1]]
        for tag in chosen:
            last_seen_on[tag] = post
        for tag in chosen:
            for _ in range(RIVALS):
                turn = turn + 1 if turn + 1 < len(rivals) else 0
                rival = rivals[turn]
                lead = np.float32(0)
                for factor in range(2 * FACTORS):
                    lead += context[factor] * (tags[tag, factor] - tags[rival, factor])
                if last_seen_on[rival] == post or lead > SAFE_LEAD:
                    continue
                push = np.float32(LEARNING_RATE / (1 + np.exp(lead)))
                for factor in range(2 * FACTORS):
                    pull, gap = push * context[factor], tags[tag, factor] - tags[rival, factor]
                    context[factor] = kept * context[factor] + push * gap
                    tags[tag, factor] = kept * tags[tag, factor] + pull
                    tags[rival, factor] = kept * tags[rival, factor] - pull
        for factor in range(FACTORS):
            user[factor], resource[factor] = context[factor], context[FACTORS + factor]
