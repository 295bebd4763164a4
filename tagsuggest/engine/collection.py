"""Counts over all the posts that the asker can see. Their public posts are in both indexes, and count once."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from tagsuggest.engine.arrays import Array
from tagsuggest.engine.index import EVERY_POST, Index, owner_term
from tagsuggest.engine.scores import Scores, aligned
from tagsuggest.engine.view import View
from tagsuggest.engine.vocabulary import ID, USES

POSTS_MEASURED = 2000


def tags_on(index: Index, slots: Array) -> tuple[Array, Array]:
    """The ids of these posts' tags, and for each its post's position in `slots`."""
    links, positions = index.links(slots)
    return index.tags.forms.data[index.link_tags.data[links], ID], positions


def tag_counts(index: Index, without: Array | None = None) -> Scores:
    """On how many posts each tag is, leaving out the posts in the slots `without`."""
    uses = index.tags.counts.data[:, USES]
    if without is not None:
        uses = uses - np.bincount(index.link_tags.data[index.links(without)[0]], minlength=len(uses))
    return by_id(index, uses)


def by_id(index: Index, values: Array) -> Scores:
    """From a value for each row of the index's vocabulary. Zeros are left out."""
    rows = values.nonzero()[0]
    ids = index.tags.forms.data[rows, ID]
    order = ids.argsort()
    return Scores(ids[order], values[rows[order]].astype(np.float64))


def visible_tag_counts(view: View) -> Scores:
    ids, of_others, own = aligned(tag_counts(view.public, without=_shared_slots(view)), tag_counts(view.own))
    return Scores(ids, of_others + own)


def is_private(view: View) -> Array:
    """For each slot of the asker's own index, whether the public one lacks its post."""
    return ~np.isin(view.own.sources.data, view.public.sources.data[_shared_slots(view)])


def term_shares(view: View, terms: Sequence[int]) -> Array:
    """Each term's share of all the terms of visible posts, where a post has a term at most once."""
    private = is_private(view)
    slots, lengths, _ = view.own.postings.newest(terms, repeat(view.own.size))
    in_private = np.bincount(np.arange(len(terms)).repeat(lengths), private[slots], len(terms))
    in_public = view.public.postings.newest(terms, repeat(0))[2]

    own = view.own.newest(EVERY_POST, view.own.size)
    # The newest posts stand for the length of all, which keeps the cost flat as a site grows.
    measured = view.public.lengths.data[view.public.newest(EVERY_POST, POSTS_MEASURED)]
    total = view.own.lengths.data[own[private[own]]].sum() + measured.sum() * view.public.size / max(len(measured), 1)
    shares: Array = (in_private + in_public) / max(total, 1)
    return shares


def _shared_slots(view: View) -> Array:
    return view.public.newest(owner_term(view.owner), view.own.size)
