"""For each term, the posts that have it, oldest first: an immutable base, and tails for what has changed since."""

from array import array
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from tagsuggest.engine.arrays import LAST_KEY, Array, Arrays, narrowed


class Postings:
    def __init__(self, arrays: Arrays, order: Callable[[int], Any]) -> None:
        """`order` gives the sort key of a post's slot."""
        self._term_array = arrays["terms"]
        self._terms, self._starts, self._base = (arrays[name].data for name in ("terms", "term_starts", "term_slots"))
        self._order = order
        self._tails: dict[int, array[int]] = {}
        self._cuts: dict[int, int] = {}  # where a term's base ends, once the rest of it has moved to its tail

    def count(self, term: int) -> int:
        [(begin, end)] = self._base_ranges((term,))
        return end - begin + len(self._tails.get(term, ()))

    def newest(self, terms: Sequence[int], caps: Iterable[int]) -> tuple[Array, list[int], list[int]]:
        """The slots of each term's newest posts, end to end; how many each term gave; and how many it has."""
        pieces: list[Any] = []
        lengths, totals = [], []
        for term, cap, (begin, end) in zip(terms, caps, self._base_ranges(terms), strict=False):
            tail = self._tails.get(term, ())
            total = end - begin + len(tail)
            length = total if total < cap else cap
            if length > len(tail):
                pieces.append(self._base[end - length + len(tail) : end])
            if tail and length:
                pieces.append(tail[-length:])
            lengths.append(length)
            totals.append(total)
        return np.frombuffer(b"".join(pieces), np.int32).astype(np.intp), lengths, totals

    def append(self, terms: Iterable[int], slot: int) -> None:
        """File a post that is newer than every other."""
        for term in terms:
            if term in self._tails:
                self._tails[term].append(slot)
            else:
                self._tails[term] = array("i", (slot,))

    def insert(self, terms: Sequence[int], slot: int) -> None:
        for slots in self._thaw(terms, self._order(slot)):
            insort(slots, slot, key=self._order)

    def remove(self, terms: Sequence[int], slot: int) -> None:
        place = self._order(slot)
        for slots in self._thaw(terms, place):
            del slots[bisect_left(slots, place, key=self._order)]

    def _thaw(self, terms: Sequence[int], place: Any) -> list["array[int]"]:
        """The terms' tails, grown to hold all that sorts from `place` on."""
        for term, (begin, end) in zip(terms, self._base_ranges(terms), strict=True):
            tail = self._tails.setdefault(term, array("i"))
            if begin < end and self._order(self._base[end - 1]) >= place:
                self._cuts[term] = cut = bisect_left(self._base, place, begin, end, key=self._order)
                tail[:0] = array("i", self._base[cut:end].tobytes())
        return [self._tails[term] for term in terms]

    def _base_ranges(self, terms: Sequence[int]) -> list[tuple[int, int]]:
        known, starts, cuts = self._terms, self._starts, self._cuts
        return [
            (starts[row], cuts.get(term, starts[row + 1])) if known[row] == term else (0, 0)
            for term, row in zip(terms, self._term_array.searchsorted(np.array(terms, np.int64)).tolist(), strict=True)
        ]


def invert(terms: Array, lengths: Array) -> Arrays:
    """The base for posts whose terms lie end to end in `terms`, and each post's terms as rows of that base.

    It sorts `terms` in place, to spare a copy.
    """
    order = np.argsort(terms, kind="stable")
    terms.sort()
    is_first = np.ones(len(terms), bool)
    is_first[1:] = terms[1:] != terms[:-1]
    starts = is_first.nonzero()[0]
    rows = np.empty(len(terms), np.min_scalar_type(len(starts)))
    rows[order] = is_first.cumsum(dtype=rows.dtype) - 1
    return {
        "terms": np.concatenate((terms[starts], (LAST_KEY,))),
        "term_starts": narrowed(np.concatenate((starts, (len(terms),)))),
        "term_slots": np.arange(len(lengths), dtype=np.int32).repeat(lengths)[order],
        "post_terms": rows,
    }
