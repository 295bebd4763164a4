"""Resources like a given one: posts that share its terms are candidates, and Eq. 21 of Jin et al. orders them."""

from collections.abc import Collection, Sequence
from itertools import repeat

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.collection import is_private, tags_on
from tagsuggest.engine.document import Entry
from tagsuggest.engine.index import UNTAGGED, Index
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.page import read_page
from tagsuggest.engine.scores import look_up
from tagsuggest.engine.topics.inference import fold_in, symmetric_kl
from tagsuggest.engine.view import View

POSTS_PER_TERM = 500
POSTS_PER_RESOURCE = 20


def terms_about(url: str, entries: Sequence[Entry]) -> set[int]:
    """The words, tags and site of a resource's newest posts. A URL without posts has only itself to go by."""
    newest = entries[-POSTS_PER_RESOURCE:]
    texts = {(entry.title, entry.description) for entry in newest} or {("", "")}
    terms = {term for text in texts for term in read_page(url, *text).terms()}
    return terms | {tag_id(tag) for entry in newest for tag in entry.tags}


def overlapping(index: Index, terms: Collection[int], resource: int, limit: int) -> dict[int, int]:
    """Other resources, each with the source of its post that has most of these terms, by idf and for its length."""
    filed_under = [*sorted(terms), *(term ^ UNTAGGED for term in sorted(terms))]
    slots, lengths, totals = index.postings.newest(filed_under, repeat(POSTS_PER_TERM))
    posts_with_term = np.reshape(totals, (2, -1)).sum(axis=0)
    idf = np.log(1 + max(index.size, posts_with_term.max(initial=0)) / np.maximum(posts_with_term, 1))
    slots, positions = np.unique(slots, return_inverse=True)
    shared = np.bincount(positions, np.tile(idf**2, 2).repeat(lengths), len(slots))
    overlap = shared / np.sqrt(index.lengths.data[slots] + 1.0)
    slots = slots[
        np.lexsort((index.sources.data[slots], index.resources.data[slots], -index.created.data[slots], -overlap))
    ]
    best: dict[int, int] = {}
    for other, source in zip(index.resources.data[slots].tolist(), index.sources.data[slots].tolist(), strict=True):
        if len(best) == limit:
            break
        if other not in (resource, source):  # A post without a URL has its source for a resource.
            best.setdefault(other, source)
    return best


def topic_distances(model: Arrays, view: View, resource: int, others: Sequence[int]) -> Array:
    """Eq. 21 under tLDA, from the tags that the asker can see now. Infinite where two have no topic in common."""
    mixtures = _mixtures(model, view, [resource, *others]).astype(np.float64)
    theta, of_others = mixtures[0], mixtures[1:]
    # Two resources that say little are both near the uniform mixture, and so near each other, without being alike.
    lean_together = (of_others - 1 / len(theta)) @ (theta - 1 / len(theta)) > 1e-7
    return np.where(lean_together, symmetric_kl(theta, of_others).round(6), np.inf)


def _mixtures(model: Arrays, view: View, resources: Sequence[int]) -> Array:
    cells = []
    for index in (view.public, view.own):
        slots, lengths, _ = index.postings.newest(resources, repeat(POSTS_PER_RESOURCE))
        counted = is_private(view)[slots] if index is view.own else slice(None)
        tags, posts = tags_on(index, slots[counted])
        rows, known = look_up(model["ids"], tags)
        cells.append(np.arange(len(resources)).repeat(lengths)[counted][posts[known]] * len(model["ids"]) + rows)
    distinct, counts = np.unique(np.concatenate(cells), return_counts=True)
    documents, rows = np.divmod(distinct, len(model["ids"]))
    return fold_in(model["phi"][rows], counts, documents, len(resources), model["alpha"].item())
