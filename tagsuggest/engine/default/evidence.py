"""What the indexes know for and against each candidate.

A call into NumPy costs more than the arithmetic on arrays this small, so all the indexes are measured at once: every
array here has an index on its first axis, and most have a candidate on their last.
"""

from collections.abc import Sequence

import numpy as np

from tagsuggest.engine.arrays import Array, numbers
from tagsuggest.engine.default.clues import PLACES, Clues
from tagsuggest.engine.default.lookup import POST_DECAYS, RECENT, SIMILAR, Lookup
from tagsuggest.engine.document import JOINED
from tagsuggest.engine.vocabulary import USES, USES_FROM_TEXT

_POST_DECAYS = (POST_DECAYS * (POST_DECAYS > 1e-20)).astype(np.float32)  # subnormal numbers are slow
_TIME_DECAYS = -1 / np.array([[900], [86_400], [30 * 86_400]], np.float32)
_STEEPNESS = np.array([[1], [3], [7], [3]], np.float32)
_NO_POSTS = np.inf  # so that a word which no post has is never the rarest
_EVERY_ROW = np.ones((1, RECENT + SIMILAR), np.float32)

# Each feature, and the factor that brings its small values near 1 before the logarithm is taken.
FEATURES = {
    **{"votes": 30, "steep votes": 30, "steepest votes": 30, "recent votes": 30, "best similarity": 10},
    **{"P(tag|word) mean": 100, "P(tag|word) in title": 100, "P(tag|word) steep mean": 100, "words for it": 10},
    **{"P(tag|word) max": 30, "P(tag|word) noisy-or": 10, "naive Bayes": 3, "P(word|tag) max": 10},
    **{"P(tag|URL)": 30, "P(tag|section)": 30, "P(tag|host)": 30, "P(tag|site)": 30},
    **{"P(tag|chosen) mean": 30, "P(tag|chosen) max": 30},
    **{"last post": 30, "last 3": 30, "last 15": 100, "last 100": 300},
    **{"last minutes": 3, "last day": 3, "last month": 3, "activation": 3000},
    **{"uses": 1, "share of posts": 300, "share from the text": 10, "its word became it": 30},
    **{"P(tag|its word)": 30, "posts with its word": 1, "goes with the likely": 30, "goes with what others say": 30},
}
CONTEXT = {
    **{"posts": 1, "best similarity": 10, "mean similarity": 10, "posts on the URL": 1, "posts on the site": 1},
    **{"known words": 10, "seconds idle": 0.01, "tags per post": 1, "tags used once": 10},
    **{"tags from the text": 10, "tags joined": 30, "repeats in a row": 10},
}


class Evidence:
    """`counts` and `shares` say how many of a term's posts have a candidate. `uses` counts all the posts that do."""

    def __init__(self, lookups: Sequence[Lookup], tag_rows: Sequence[Array], clues: Clues) -> None:
        self._lookups, self._clues = lookups, clues
        terms, width = len(clues.terms), len(tag_rows[0]) + 1  # column 0 gathers the tags that are no candidates
        self.counts = np.empty((len(lookups), terms, width - 1), np.float32)
        self._on_posts = np.zeros((len(lookups), RECENT + SIMILAR, width), np.float32)
        self._similarity = np.zeros((len(lookups), 1, SIMILAR), np.float32)
        self._created = np.zeros((len(lookups), 1, RECENT + SIMILAR))
        tag_counts = []
        for at, (lookup, rows) in enumerate(zip(lookups, tag_rows, strict=True)):
            cells = lookup.rows * width + lookup.index.locate(rows, lookup.tags)
            of_terms, size = cells[: lookup.term_links], terms * width
            self.counts[at] = np.bincount(of_terms, None, size).reshape(terms, width)[:, 1:]
            self._on_posts[at].put(cells[lookup.term_links :] - size, 1)
            self._similarity[at, 0, : len(lookup.similarity)] = lookup.similarity
            self._created[at, 0, lookup.post_rows] = lookup.index.created.data.take(lookup.single_posts)
            tag_counts.append(lookup.index.tags.counts.data.take(rows, axis=0).T)
        self._on_posts[..., 0] = 0
        self._posts = self._on_posts[..., 1:]
        ages = (clues.now - self._created).astype(np.float32)
        # The asker's own later posts are as far off as earlier ones. Other people's stand for what is going on now.
        np.abs(ages[-1], out=ages[-1])
        self._ages = np.maximum(ages, 0)
        counted = np.array(tag_counts, np.float32)
        self.uses, self._from_text = counted[:, USES, None], counted[:, USES_FROM_TEXT, None]
        by_term = np.array([(lookup.read, lookup.idf, lookup.worth) for lookup in lookups], np.float32)
        self._read, self._idf, self._worth = by_term[:, 0:1], by_term[:, 1:2], by_term[:, 2:3]
        self._sizes = np.array([[[lookup.index.size]] for lookup in lookups], np.float32)
        self.shares = self.counts / (self._read.mT + 1)

    def features(self, its_words: Array, spelled_out: Array) -> Array:
        """`FEATURES`. `its_words` has the positions of each candidate's words among the query's."""
        votes, best_similarity = self._votes()
        words = self._clues.word_rows
        totals = [[total or _NO_POSTS for total in (*lookup.totals[words], 0)] for lookup in self._lookups]
        rarest = np.array(totals, np.float32).take(its_words, axis=1).min(1, keepdims=True)
        rarest[rarest == _NO_POSTS] = 0
        became = spelled_out * self._from_text / (rarest + 1)
        likely = votes[:, 1:2] + np.minimum(became, 1) + self.shares[:, :1]
        blocks = (
            *(votes, best_similarity),
            *self._words(),
            self.shares[:, :PLACES],
            *self._chosen(),
            self._recency(),
            *(self.uses, self.uses / self._sizes, (self._from_text + 0.3) / (self.uses + 1), became),
            *(self._with_its_word(its_words), rarest),
            self._goes_with(likely),
        )
        return np.concatenate(blocks, axis=1)

    def _votes(self) -> tuple[Array, Array]:
        similar = self._posts[:, RECENT:]
        weights = self._similarity**_STEEPNESS
        weights[:, 3:] /= np.sqrt(self._ages[..., RECENT:] + 86_400)
        weights /= weights.sum(2, keepdims=True) + 1e-30
        return weights @ similar, (similar * self._similarity.mT).max(1, keepdims=True)

    def _words(self) -> tuple[Array, ...]:
        rows = self._clues.word_rows
        counts, shares = self.counts[:, rows], self.shares[:, rows]
        worth, read = self._worth[..., rows], self._read[..., rows]
        weights = np.concatenate((worth, worth * self._clues.in_title, worth * worth * worth), axis=1)
        weights /= weights.sum(2, keepdims=True) + 1e-9
        plain = weights[:, :1]
        lift = (1 + counts * (self._sizes / (8 * self.uses + 4))) / (1 + read / 8).mT
        rarity = self._idf[..., rows] / self._idf.max(2, keepdims=True)
        return (
            weights @ shares,
            plain @ np.sign(counts),
            shares.max(1, keepdims=True, initial=0),
            -np.log(1 - shares).sum(1, keepdims=True),
            np.exp(plain @ np.log(lift)),
            (counts * rarity.mT).max(1, keepdims=True, initial=0) / (self.uses + 1),
        )

    def _with_its_word(self, its_words: Array) -> Array:
        shares = np.concatenate((self.shares[:, self._clues.word_rows], 0 * self.uses), axis=1)
        cells = its_words * shares.shape[2] + numbers(shares.shape[2])
        best: Array = shares.reshape(len(shares), -1).take(cells, axis=1).max(1, keepdims=True)
        return best

    def _chosen(self) -> tuple[Array, Array]:
        if not self._clues.chosen:
            return (np.zeros(self.uses.shape, np.float32),) * 2
        chosen = self.shares[:, self._clues.word_rows.stop :]
        return chosen.mean(1, keepdims=True), chosen.max(1, keepdims=True)

    def _recency(self) -> Array:
        ages = self._ages[..., :RECENT]
        weights = np.empty((len(ages), 8, RECENT), np.float32)
        weights[:, :4] = _POST_DECAYS
        weights[:, :2] *= self._created[..., :RECENT] != 0  # an undated post is never among the last few
        weights[:, 4:7] = np.exp(np.maximum(_TIME_DECAYS * ages, -30))
        weights[:, 7:] = 1 / np.sqrt(ages + 60)
        recency: Array = weights @ self._posts[:, :RECENT]
        return recency

    def _goes_with(self, likely: Array) -> Array:
        """How often each candidate stands beside the other likely ones, on the recent and the similar posts.

        They are those that this index finds likely, and then those that the index before it does.
        """
        weights = np.zeros((len(likely), 2, likely.shape[2]), np.float32)
        weights[:, :1], weights[1:, 1:] = likely, likely[:-1]
        uses = _EVERY_ROW @ self._posts
        weights /= uses + 1
        together: Array = np.maximum((weights @ self._posts.mT) @ self._posts - weights * uses, 0)
        return together

    def context(self, at: int) -> list[float]:
        """`CONTEXT`, for one of the indexes."""
        lookup = self._lookups[at]
        index, totals = lookup.index, lookup.totals
        similarity, origins = lookup.similarity.tolist() or [0], lookup.origins
        links = sum(origins) + 1
        recent_uses = index.tags.counts.data.take(lookup.tags[lookup.recent_links], axis=0)[:, USES]
        recent = self._on_posts[at, :RECENT]
        return [
            index.size,
            max(similarity),
            sum(similarity) / SIMILAR,
            totals[0],
            totals[PLACES - 1],
            sum(map(bool, totals[self._clues.word_rows])) / (len(self._clues.words) + 1),
            min(self._ages.item(at, 0, RECENT - 1), 3e7),
            links / (RECENT - lookup.post_rows.start + 1),
            np.count_nonzero(recent_uses == 1) / links,
            sum(origins[1:]) / links,
            sum(origins[JOINED:]) / links,
            float(np.vdot(recent[1:], recent[:-1])) / links,
        ]
