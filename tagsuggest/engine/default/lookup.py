"""Asking one index about a query: the tags on each term's newest posts, on the recent posts and on the similar ones."""

import math
from functools import cached_property

import numpy as np

from tagsuggest import limits
from tagsuggest.engine.arrays import Array, largest, numbers
from tagsuggest.engine.default.clues import PLACES, Clues
from tagsuggest.engine.document import JOINED, JOINERS
from tagsuggest.engine.index import EVERY_POST, Index
from tagsuggest.engine.page import MOST_WORDS

RECENT = 150
SIMILAR = 30
# The posts read for all of a query's terms together, so that the cost stays flat as a site grows.
POSTS_READ = 3600
FEWEST_PER_TERM, MOST_PER_TERM = 50, 400
CLOCK_SLACK = 600  # seconds

_POSTS_AGO = np.arange(RECENT)[::-1]
POST_DECAYS = np.array([(1 - 0.5 ** (1 / half)) * 0.5 ** (_POSTS_AGO / half) for half in (0.5, 3, 15, 100)])
_PROPOSAL_DECAY = np.array([0.0, 0.1, 0.25, 0.5]) @ POST_DECAYS
_NO_DECAY = np.zeros(RECENT)
_INVERSE_NORMS = np.maximum(np.arange(256), 1) ** -0.5
_MOST_TERMS = PLACES + MOST_WORDS + limits.TAGS_PER_POST
_TIE_BREAKS = 1 + 1e-9 * np.arange(FEWEST_PER_TERM * _MOST_TERMS)  # for the newer post


class Lookup:
    """Each link that was read has a row: first one for each term, then `RECENT` rows that end with the newest post,
    then `SIMILAR` rows. `post_rows` says which of those last two kinds hold a post.
    """

    def __init__(self, index: Index, clues: Clues, posts_read: int = POSTS_READ) -> None:
        self.index = index
        terms = len(clues.terms)
        cap = min(MOST_PER_TERM, max(FEWEST_PER_TERM, posts_read // terms))
        slots, lengths, totals = index.postings.newest([*clues.terms, EVERY_POST], [cap] * terms + [RECENT])
        recent = lengths.pop()
        if scheduled := _scheduled(index, slots[-recent:], clues.now):
            slots, recent = slots[:-scheduled], recent - scheduled
        self.lengths, self.totals = lengths, totals[:-1]
        counted = np.array((lengths, self.totals))
        self.read, self.idf = counted[0], np.log((index.size + 1) / (counted[1] + 0.5))
        self.worth = clues.weights * self.idf

        term_of = numbers(terms).repeat(self.read)
        similar, self.similarity = self._most_similar(slots[:-recent], term_of)
        self.post_rows = slice(RECENT - recent, RECENT + len(similar))
        slots = np.concatenate((slots, similar))
        self.single_posts = slots[len(term_of) :]

        links, post_of = index.links(slots)
        self.tags = index.link_tags.data.take(links).astype(np.intp)
        row_of_post = np.concatenate((term_of, numbers(terms + RECENT + SIMILAR)[terms:][self.post_rows]))
        self.rows = row_of_post.take(post_of)
        self.term_links, recent_end = self.rows.searchsorted((terms, terms + RECENT)).tolist()
        self.recent_links = slice(self.term_links, recent_end)
        self._links = links

    def _most_similar(self, slots: Array, term_of: Array) -> tuple[Array, Array]:
        """By the cosine of tf-idf vectors. A post's norm is taken from its length, so it holds as counts change."""
        overlap = np.bincount(self.index.group(slots), (self.worth * self.idf).take(term_of))
        cosine = overlap * _INVERSE_NORMS.take(self.index.lengths.data.take(slots))
        cosine *= _TIE_BREAKS[: len(cosine)]
        best = largest(cosine, SIMILAR)
        return slots.take(best), cosine.take(best) * (math.sqrt(len(self.idf)) / (self.worth.dot(self.idf) + 1e-9))

    def propose(self, count: int, *, recent: bool) -> Array:
        """The rows of the tags that the terms, the similar posts and, if asked, the recent posts speak for most."""
        return self.tags.take(largest(np.bincount(self.index.group(self.tags), self._link_weights(recent)), count))

    def support(self, tag_rows: Array) -> Array:
        """The measure by which `propose` chooses, for these tags."""
        return np.bincount(self.index.locate(tag_rows, self.tags), self._link_weights(True), len(tag_rows) + 1)[1:]

    def _link_weights(self, recent: bool) -> Array:
        similarity = self.similarity
        of_terms = self.worth * (1.5 / (sum(self.worth.tolist()) + 1e-9)) / (self.read + 1)
        of_similar = similarity * similarity / (similarity.dot(similarity) + 0.01)
        return np.concatenate((of_terms, _PROPOSAL_DECAY if recent else _NO_DECAY, of_similar)).take(self.rows)

    @cached_property
    def origins(self) -> list[int]:
        """How many of the recent posts' tags came out of their text in each way."""
        origins = self.index.link_origins.data.take(self._links[self.recent_links])
        counts: list[int] = np.bincount(origins, None, JOINED + len(JOINERS)).tolist()
        return counts

    def joiner(self) -> str | None:
        """What most often joins the words of recent tags that came from several words of the text."""
        joined = self.origins[JOINED:]
        return JOINERS[joined.index(max(joined))] if any(joined) else None


def _scheduled(index: Index, newest: Array, now: float) -> int:
    """How many of the newest posts are dated after `now`, and would hide the last ones. 0 if too few would remain."""
    created = index.created.data
    if created.item(newest.item(-1)) <= now + CLOCK_SLACK:
        return 0
    later = int(np.count_nonzero(created.take(newest) > now + CLOCK_SLACK))
    return later if 2 * later <= len(newest) else 0
