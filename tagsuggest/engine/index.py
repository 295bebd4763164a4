"""An inverted index of posts. After any additions and removals it answers as a fresh build of its posts would."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays, Column, column, narrowed, numbers, offsets, spans
from tagsuggest.engine.document import Document
from tagsuggest.engine.keys import tag_id
from tagsuggest.engine.postings import Postings, invert
from tagsuggest.engine.vocabulary import USES, USES_FROM_TEXT, USES_OF_SPELLING, Vocabulary, build_vocabulary

EVERY_POST = 1
# A post without tags teaches nothing, so its terms are filed apart, mixed with this.
UNTAGGED = 0x2545F4914F6CDD1D


class Index:
    """A post is filed under its page's terms, its tags' ids, its owner, its source and `EVERY_POST`.

    It sits in a slot, a row of the post columns. A link, a row of the link columns, is one tag on one post. Slots and
    rows depend on the order of arrival, so nothing may be ranked by them. An index serves one thread at a time.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.created, self.sources = Column(arrays, "created"), Column(arrays, "sources")
        self.lengths, self.ties = Column(arrays, "lengths"), Column(arrays, "ties")
        self.resources = Column(arrays, "resources")
        self.link_starts, self.link_tags = Column(arrays, "link_starts"), Column(arrays, "link_tags")
        self.link_origins, self._link_spellings = Column(arrays, "link_origins"), Column(arrays, "link_spellings")
        # A bound method would make a cycle, and a dropped index would hold its memory until a full collection.
        self._order = partial(_sort_key, self.created, self.ties, self.sources)
        self.postings = Postings(arrays, self._order)
        self.tags = Vocabulary(arrays)
        self.size = self.count(EVERY_POST)  # posts with tags
        self.nbytes = sum([values.nbytes for values in arrays.values()])  # as opened
        self._terms, self._post_terms = arrays["terms"], arrays["post_terms"]
        self._term_starts = arrays["post_term_starts"]
        self._zeros = self._last_seen = numbers(0)  # scratch space, grown when first needed
        self._added_terms: dict[int, array[int]] = {}
        self._latest = self._order(self.created.size - 1) if self.created.size else (-np.inf, 0, 0)

    @classmethod
    def build(cls, documents: Iterable[Document] = ()) -> "Index":
        return cls(index_arrays(documents))

    def count(self, term: int) -> int:
        """How many posts have the term."""
        return self.postings.count(term)

    def newest(self, term: int, cap: int) -> Array:
        """The slots of the newest posts that have the term, oldest first."""
        return self.postings.newest((term,), (cap,))[0]

    def links(self, slots: Array) -> tuple[Array, Array]:
        """The links of these posts, and for each link its post's position in `slots`."""
        ends = self.link_starts.data[1:].take(slots)
        counts = ends - self.link_starts.data.take(slots)
        positions = numbers(len(slots)).repeat(counts)
        return (ends - counts.cumsum()).take(positions) + numbers(len(positions)), positions

    def group(self, rows: Array) -> Array:
        """For each of these slots, or tag rows, the last position at which it occurs. Quicker than sorting."""
        if len(self._last_seen) < (needed := max(len(self.created.data), len(self.tags.forms.data))):
            self._last_seen = np.empty(needed, np.int32)
        self._last_seen[rows] = np.arange(len(rows), dtype=np.int32)
        return self._last_seen.take(rows)

    def locate(self, wanted: Array, tag_rows: Array) -> Array:
        """For each of `tag_rows`, its position in `wanted` counted from 1, or 0."""
        if len(self._zeros) < len(self.tags.forms.data):
            self._zeros = np.zeros(len(self.tags.forms.data), np.intp)
        self._zeros[wanted] = numbers(len(wanted) + 1)[1:]
        positions = self._zeros.take(tag_rows)
        self._zeros[wanted] = 0
        return positions

    def add(self, document: Document) -> None:
        """The source must not be in the index: `remove` it first."""
        slot = self.created.size
        self.created.append(document.created)
        self.ties.append(document.tie)
        self.sources.append(document.source)
        self.resources.append(document.resource)
        self.lengths.append(len(document.terms) // 8)
        for spelling, origin in zip(document.tags, document.origins(), strict=True):
            tag_row, spelling_row = self.tags.enter(spelling)
            self.link_tags.append(tag_row)
            self._link_spellings.append(spelling_row)
            self.link_origins.append(origin)
        self.link_starts.append(self.link_tags.size)
        self._added_terms[slot] = array("q", _filed_under(document))
        self._file(slot)

    def remove(self, source: int) -> int | None:
        """Take a post out, if it is here, and give its slot."""
        found = self.newest(source, 1)
        if not len(found):
            return None
        slot: int = found.item()
        self.postings.remove(self.terms_of(slot), slot)
        self._count_links(slot, -1)
        return slot

    @contextmanager
    def without(self, source: int) -> Iterator[None]:
        slot = self.remove(source)
        try:
            yield
        finally:
            if slot is not None:
                self._file(slot)

    def terms_of(self, slot: int) -> list[int]:
        if slot in self._added_terms:
            return self._added_terms[slot].tolist()
        begin, end = self._term_starts[slot : slot + 2]
        terms: list[int] = self._terms[self._post_terms[begin:end]].tolist()
        return terms

    def owner_term_of(self, slot: int) -> int:
        """For a post with tags. No other term is negative."""
        return min(self.terms_of(slot))

    def _file(self, slot: int) -> None:
        order = self._order(slot)
        if order > self._latest:
            self._latest = order
            self.postings.append(self.terms_of(slot), slot)
        else:
            self.postings.insert(self.terms_of(slot), slot)
        self._count_links(slot, 1)

    def _count_links(self, slot: int, step: int) -> None:
        links = range(*self.link_starts.data[slot : slot + 2].tolist())
        counts = self.tags.counts.data
        for link in links:
            tag = self.link_tags.data.item(link)
            counts[tag, USES] += step
            counts[self._link_spellings.data.item(link), USES_OF_SPELLING] += step
            if self.link_origins.data.item(link):
                counts[tag, USES_FROM_TEXT] += step
        self.size += step if links else 0


def _sort_key(created: Column, ties: Column, sources: Column, slot: int) -> tuple[float, int, int]:
    return created.data.item(slot), ties.data.item(slot), sources.data.item(slot)


def index_arrays(documents: Iterable[Document]) -> Arrays:
    """The base of an index, ready to be opened or stored. It keeps no document, so it needs little memory."""
    times, facts, uses, filed, origins = array("d"), array("q"), array("i"), bytearray(), bytearray()
    spellings: defaultdict[str, int] = defaultdict(count().__next__)
    for post in documents:
        terms = _filed_under(post)
        times.append(post.created)
        facts.extend((post.tie, post.source, post.resource, len(post.terms) // 8, len(terms) // 8, len(post.tags)))
        uses.extend(map(spellings.__getitem__, post.tags))
        filed += terms
        origins += post.origins()
    created, table = np.asarray(times), np.asarray(facts).reshape(-1, 6).T
    order = np.lexsort((table[1], table[0], created))
    ties, sources, resources, lengths, term_counts, tag_counts = table[:, order]
    links = spans(offsets(table[5])[order], tag_counts)
    link_origins = np.asarray(origins)[links]
    vocabulary, tag_rows, spelling_rows = build_vocabulary(list(spellings), np.asarray(uses)[links], link_origins > 0)
    all_terms = np.frombuffer(filed, np.int64)[spans(offsets(table[4])[order], term_counts)]
    del filed
    return {
        **invert(all_terms, term_counts),
        **vocabulary,
        "post_term_starts": narrowed(offsets(term_counts)),
        **column("created", created[order], np.float64),
        **column("ties", ties, np.int64),
        **column("sources", sources, np.int64),
        **column("resources", resources, np.int64),
        **column("lengths", lengths, np.uint8),
        **column("link_starts", offsets(tag_counts), np.int64),
        **column("link_tags", tag_rows, np.int32),
        **column("link_spellings", spelling_rows, np.int32),
        **column("link_origins", link_origins, np.uint8),
    }


def _filed_under(document: Document) -> bytes:
    if not document.tags:
        return array("q", [document.source, *(term ^ UNTAGGED for term in array("q", document.terms))]).tobytes()
    extra = [document.source, EVERY_POST, owner_term(document.owner), *map(tag_id, document.tags)]
    return document.terms + array("q", extra).tobytes()


def owner_term(owner: int) -> int:
    """Apart from every other term, also for `NOBODY`."""
    return ~owner
