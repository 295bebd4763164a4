"""One index's answer to a query: the tags that it proposes, and what it knows for and against each candidate."""

import math

import numpy as np

from tagsuggest.engine.arrays import Array, largest
from tagsuggest.engine.default.clues import PLACES, Clues
from tagsuggest.engine.document import JOINED, JOINERS
from tagsuggest.engine.index import EVERY_POST, Index
from tagsuggest.engine.vocabulary import USES, USES_FROM_TEXT

RECENT = 150
SIMILAR = 30
# The posts read for all of a query's terms together, so that the cost stays flat as a site grows.
POSTS_READ = 3600
_FEWEST_PER_TERM, _MOST_PER_TERM = 50, 400

_POSTS_AGO = np.arange(RECENT)[::-1]
_POST_DECAYS = np.array([(1 - 0.5 ** (1 / half)) * 0.5 ** (_POSTS_AGO / half) for half in (0.5, 3, 15, 100)])
_TIME_DECAYS = -1 / np.array([[900.0], [86_400.0], [30 * 86_400.0]])
_STEEPNESS = np.array([[1.0], [3.0], [7.0]])

# Each feature, and the factor that brings its small values near 1 before the logarithm is taken.
FEATURES = {
    **{"votes": 30, "steep votes": 30, "steepest votes": 30, "recent votes": 30, "best similarity": 10},
    **{"P(tag|word) mean": 100, "P(tag|word) in title": 100, "P(tag|word) steep mean": 100, "words for it": 10},
    **{"P(tag|word) max": 30, "P(tag|word) noisy-or": 10, "naive Bayes": 3, "P(word|tag) max": 10},
    **{"lately with the words": 100, "lately on the site": 30},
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
    """`counts` has a column for each candidate, and a row for each term, each recent post and each similar post."""

    def __init__(self, index: Index, clues: Clues) -> None:
        self.index, self._clues, self.word_rows = index, clues, clues.word_rows
        terms = self.terms = len(clues.terms)
        cap = min(_MOST_PER_TERM, max(_FEWEST_PER_TERM, POSTS_READ // terms))
        slots, lengths, totals = index.postings.newest([*clues.terms, EVERY_POST], [cap] * terms + [RECENT])
        self.read, self.totals = np.array(lengths[:-1]), np.array(totals[:-1])
        self.recent = lengths[-1]
        self._idf = np.log((index.size + 1) / (self.totals + 0.5))
        self._worth = clues.weights * self._idf

        term_of = np.arange(terms).repeat(self.read)
        similar, self.similarity = self._most_similar(slots[: len(term_of)], term_of)
        slots = np.concatenate((slots, similar))
        single_posts = self.recent + len(similar)
        self._created = index.created.data.take(slots[len(term_of) :])
        self._ages = np.maximum(clues.now - self._created, 0)

        links, self._entry = index.links(slots)
        self._tags = index.link_tags.data.take(links).astype(np.intp)
        self._rows = np.concatenate((term_of, np.arange(terms, terms + single_posts))).take(self._entry)
        self._term_links, recent_end = self._rows.searchsorted((terms, terms + self.recent)).tolist()
        self._recent_tags = self._tags[self._term_links : recent_end]
        self._origins = np.bincount(index.link_origins.data.take(links[self._term_links : recent_end]), minlength=7)

    def _most_similar(self, slots: Array, term_of: Array) -> tuple[Array, Array]:
        """By the cosine of tf-idf vectors. A post's norm is taken from its length, so it holds as counts change."""
        weights = self._worth * self._idf
        overlap = np.bincount(self.index.group(slots), weights.take(term_of))
        norms = np.sqrt(np.maximum(self.index.lengths.data.take(slots), 1), dtype=float)
        cosine = overlap / norms * (1 + 1e-9 * np.arange(len(overlap)))  # the sliver breaks ties for the newer post
        best = largest(cosine, SIMILAR)
        return slots[best], cosine[best] * (math.sqrt(self.terms) / (weights.sum() + 1e-9))

    def propose(self, count: int, *, recent: bool) -> Array:
        """The rows of the tags that the terms, the similar posts and, if asked, the recent posts speak for most."""
        return self._tags[largest(np.bincount(self.index.group(self._tags), self._link_weights(recent)), count)]

    def support(self, tag_rows: Array) -> Array:
        """The measure by which `propose` chooses, for these tags."""
        return np.bincount(self.index.locate(tag_rows, self._tags), self._link_weights(True), len(tag_rows) + 1)[1:]

    def _link_weights(self, recent: bool) -> Array:
        steep = self.similarity**2
        weights = np.concatenate(
            (
                self._worth * (1.5 / (self._worth.sum() + 1e-9)) / (self.read + 1),
                _PROPOSAL_DECAY[-self.recent :] * recent,
                steep / (steep.sum() + 0.01),
            )
        )
        return weights.take(self._rows)

    def joiner(self) -> str | None:
        """What most often joins the words of recent tags that came from several words of the text."""
        joined = self._origins[JOINED:]
        return JOINERS[joined.argmax()] if joined.any() else None

    def measure(self, tag_rows: Array, its_words: Array, spelled_out: Array, others_say: Array) -> list[Array]:
        """`FEATURES`, in blocks of rows. `its_words` has the positions of each candidate's words among the query's."""
        width = len(tag_rows) + 1
        cells = self._rows * width + self.index.locate(tag_rows, self._tags)
        height = self.terms + len(self._ages)
        self.counts = np.bincount(cells, minlength=height * width).reshape(height, width)[:, 1:].astype(np.float32)
        tag_counts = self.index.tags.counts.data.take(tag_rows, axis=0).astype(np.float32)
        self.uses, from_text = tag_counts[:, USES], tag_counts[:, USES_FROM_TEXT]
        self.shares = self.counts[: self.terms] / (self.read[:, None] + np.float32(1)).astype(np.float32)

        votes = self._votes()
        word_totals = np.concatenate((self.totals[self.word_rows], (0,))).take(its_words)
        rarest = np.where(word_totals, word_totals, word_totals.max(0)).min(0)
        word_shares = np.concatenate((self.shares[self.word_rows], np.zeros((1, width - 1), np.float32)))
        became = spelled_out * from_text / (rarest + 1)
        self.likely = votes[0][1] + np.minimum(became, 1) + self.shares[0]
        of_the_tag = (self.uses, self.uses / self.index.size, (from_text + 0.3) / (self.uses + 1), became)
        of_its_word = (word_shares[its_words, np.arange(width - 1)].max(0), rarest)
        return [
            *votes,
            *self._words(word_shares),
            np.array(self._lately(cells[: self._term_links], width)),
            self.shares[:PLACES],
            self._chosen(),
            self._recency(),
            np.array(of_the_tag + of_its_word),
            self._goes_with(np.array((self.likely, others_say))),
        ]

    def _votes(self) -> tuple[Array, Array]:
        similar = self.counts[self.terms + self.recent :]
        weights = self.similarity**_STEEPNESS
        weights = np.concatenate((weights, weights[1:2] * (self._ages[self.recent :] + 86_400) ** -0.5))
        weights /= weights.sum(1, keepdims=True) + 1e-30
        best = (similar * self.similarity[:, None].astype(np.float32)).max(0, initial=0, keepdims=True)
        return weights.astype(np.float32) @ similar, best

    def _words(self, shares: Array) -> tuple[Array, Array]:
        rows = self.word_rows
        counts, shares, worth = self.counts[rows], shares[:-1], self._worth[rows]
        weights = np.array((worth, worth * (self._clues.occurrences[:-1, 0] > 0), worth**3), np.float32)
        weights /= weights.sum(1, keepdims=True) + 1e-9
        lift = np.log(1 + counts * (self.index.size / 8 / (self.uses + 0.5)))
        baseline = np.log(1 + self.read[rows] / 8).astype(np.float32)
        return weights @ shares, np.array(
            (
                weights[0] @ (counts > 0),
                shares.max(0, initial=0),
                -np.log(1 - shares).sum(0),
                np.exp(weights[0] @ lift - weights[0] @ baseline),
                (counts * (self._idf[rows, None] / self._idf.max()).astype(np.float32)).max(0, initial=0)
                / (self.uses + 1),
            )
        )

    def _lately(self, cells: Array, width: int) -> tuple[Array, Array]:
        """P(tag | term) again, with each term's n-th newest post counting 1/(n + 1)."""
        rows = self._rows[: self._term_links]
        weights = 1 / ((self.read.cumsum() + 1).take(rows) - self._entry[: self._term_links])
        lately = np.bincount(cells, weights, self.terms * width).reshape(self.terms, width)[:, 1:]
        words = self.word_rows
        worth = self._worth[words]
        return (worth / np.log(self.read[words] + 2)) @ lately[words] / (worth.sum() + 1e-9), lately[PLACES - 1]

    def _chosen(self) -> Array:
        chosen = self.shares[self.word_rows.stop :]
        return np.array((chosen.mean(0), chosen.max(0))) if len(chosen) else np.zeros((2, chosen.shape[1]), np.float32)

    def _recency(self) -> Array:
        ages = self._ages[: self.recent]
        weights = np.concatenate(
            (_POST_DECAYS[:, -self.recent :], np.exp(np.maximum(_TIME_DECAYS * ages, -30)), [(ages + 60) ** -0.5])
        )
        weights[:2] *= self._created[: self.recent] != 0  # an undated post is never among the last few
        recency: Array = weights.astype(np.float32) @ self.counts[self.terms : self.terms + self.recent]
        return recency

    def _goes_with(self, likely: Array) -> Array:
        """How often each candidate stands beside the other likely ones, on the recent and the similar posts."""
        posts = self.counts[self.terms :]
        uses = posts.sum(0)
        weights = (likely / (uses + 1)).astype(np.float32)
        together: Array = np.maximum((weights @ posts.T) @ posts - weights * uses, 0)
        return together

    def context(self) -> list[float]:
        similarity, totals = self.similarity.tolist() or [0], self.totals.tolist()
        origins, links = self._origins.tolist(), len(self._recent_tags) + 1
        recent = self.counts[self.terms : self.terms + self.recent]
        return [
            self.index.size,
            max(similarity),
            sum(similarity) / SIMILAR,
            totals[0],
            totals[PLACES - 1],
            sum(map(bool, totals[self.word_rows])) / (len(self._clues.words) + 1),
            min(self._ages.item(self.recent - 1), 3e7),
            links / (self.recent + 1),
            np.count_nonzero(self.index.tags.counts.data[self._recent_tags, USES] == 1) / links,
            sum(origins[1:]) / links,
            sum(origins[JOINED:]) / links,
            float(np.vdot(recent[1:], recent[:-1])) / links,
        ]


_PROPOSAL_DECAY = np.array([0.0, 0.1, 0.25, 0.5]) @ _POST_DECAYS
