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
        self._thawed: set[int] = set()  # terms whose tail is their whole list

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
        for slots in self._thaw(terms):
            insort(slots, slot, key=self._order)

    def remove(self, terms: Sequence[int], slot: int) -> None:
        place = self._order(slot)
        for slots in self._thaw(terms):
            del slots[bisect_left(slots, place, key=self._order)]

    def _thaw(self, terms: Sequence[int]) -> list["array[int]"]:
        for term, (begin, end) in zip(terms, self._base_ranges(terms), strict=True):
            if term not in self._thawed:
                self._tails[term] = array("i", self._base[begin:end].tobytes()) + self._tails.get(term, array("i"))
                self._thawed.add(term)
        return [self._tails[term] for term in terms]

    def _base_ranges(self, terms: Sequence[int]) -> list[tuple[int, int]]:
        known, starts, thawed = self._terms, self._starts, self._thawed
        return [
            (starts[row], starts[row + 1]) if known[row] == term and term not in thawed else (0, 0)
            for term, row in zip(terms, self._term_array.searchsorted(np.array(terms, np.int64)).tolist(), strict=True)
        ]


def invert(terms: Array, lengths: Array) -> Arrays:
    """The base for posts whose terms lie end to end in `terms`, and each post's terms as rows of that base."""
    order = np.argsort(terms, kind="stable")
    terms = terms[order]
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
