"""The tags of an index: their spellings, their forms and how often each is used."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from tagsuggest.engine.arrays import Array, Arrays, Column, SortedMap, column, narrowed, sorted_map
from tagsuggest.engine.keys import tag_key
from tagsuggest.engine.text import TAG_PARTS, tag_form

# The columns of `forms`, and those of `counts`.
ID, NAME, LETTERS, OPENING, PARTS = 0, 1, 2, 3, slice(4, 4 + TAG_PARTS)
USES, USES_FROM_TEXT, USES_OF_SPELLING = 0, 1, 2


class Vocabulary:
    """A row for each spelling. A tag's first row stands for the tag, and row 0 for a tag that is not here."""

    def __init__(self, arrays: Arrays) -> None:
        self.forms, self.counts = Column(arrays, "tag_forms"), Column(arrays, "tag_counts")
        self._by_id, self._by_name = SortedMap(arrays, "tag_by_id"), SortedMap(arrays, "tag_by_name")
        self._spellings, self._spelling_starts = arrays["spellings"], arrays["spelling_starts"]
        self._keys, self._key_starts = arrays["tag_keys"], arrays["tag_key_starts"]
        self._base_size = self.forms.size
        self._added: list[str] = []
        self._added_keys: dict[int, str] = {}  # by row

    def rows(self, ids: Array) -> Array:
        return self._by_id.first(ids)

    def uses(self, ids: Sequence[int] | Array) -> Array:
        """On how many posts each of these tags is."""
        uses: Array = self.counts.data[self.rows(np.asarray(ids, np.int64)), USES]
        return uses

    def uses_of(self, tag: int) -> int:
        return sum([self.counts.data.item(row, USES) for row in self._by_id.rows_of(tag)])

    def in_use(self) -> Array:
        """The ids of all the tags that some post has, in ascending order."""
        return np.sort(self.forms.data[self.counts.data[:, USES].nonzero()[0], ID])

    def spelling(self, tag: int) -> str | None:
        """The spelling that most posts use, or None if no post has the tag."""
        most, best = 0, None
        for row in self._by_id.rows_of(tag):
            if (uses := self.counts.data.item(row, USES_OF_SPELLING)) >= max(most, 1):
                spelling = self._spelling_at(row)
                most, best = uses, spelling if best is None or uses > most else min(best, spelling)
        return best

    def named(self, names: Array) -> list[tuple[int, int]]:
        """The id and the `TagForm.name` of each tag in use whose name is among `names`."""
        return [
            (self.forms.data.item(row, ID), name)
            for name in self._by_name.present(names)
            for row in self._by_name.rows_of(name)
            if self.counts.data.item(row, USES_OF_SPELLING)
        ]

    def containing(self, typed: str) -> tuple[Array, Array]:
        """The rows of the tags in use whose key holds `typed`, and whether it is the key's start."""
        needle = typed.encode()
        places = max(0, len(self._keys) - len(needle))
        matches = self._keys[:places] == needle[0]
        for offset in range(1, len(needle)):
            matches &= self._keys[offset : offset + places] == needle[offset]
            if offset > 4 and not matches.any():
                break
        hits = matches.nonzero()[0].astype(self._key_starts.dtype)  # or the search would convert all the starts
        rows = self._key_starts.searchsorted(hits, "right") - 1
        at_start = self._key_starts.take(rows) == hits
        if added := {row: key.startswith(typed) for row, key in self._added_keys.items() if typed in key}:
            rows, at_start = np.concatenate((rows, list(added))), np.concatenate((at_start, list(added.values())))
        wanted = self.counts.data.take(rows, axis=0)[:, USES] > 0
        wanted[1:] &= rows[1:] != rows[:-1]  # a key may hold it twice
        return rows[wanted], at_start[wanted]

    def enter(self, spelling: str) -> tuple[int, int]:
        """The rows of the tag and of this spelling, added if need be."""
        form = tag_form(spelling)
        rows = self._by_id.rows_of(form.id)
        for row in rows:
            if self._spelling_at(row) == spelling:
                return rows[0], row
        row = self.forms.size
        self.forms.append(form_row(spelling))
        self.counts.append(0)
        self._added.append(spelling)
        self._added_keys[row] = tag_key(spelling)
        self._by_id.add(form.id, row)
        self._by_name.add(form.name, row)
        return rows[0] if rows else row, row

    def _spelling_at(self, row: int) -> str:
        if row >= self._base_size:
            return self._added[row - self._base_size]
        return self._spellings[self._spelling_starts.item(row) : self._spelling_starts.item(row + 1)].tobytes().decode()


def form_row(spelling: str) -> tuple[int, ...]:
    form = tag_form(spelling)
    return (form.id, form.name, form.letters, form.opening, *form.parts)


def build_vocabulary(seen: Sequence[str], uses: Array, from_text: Array) -> tuple[Arrays, Array, Array]:
    """A `Vocabulary`'s arrays, and each use's tag row and spelling row. A use is a position in `seen`."""
    order = sorted(range(len(seen)), key=seen.__getitem__)
    spellings = [seen[at] for at in order]
    forms = np.fromiter(chain([0] * PARTS.stop, chain.from_iterable(map(form_row, spellings))), np.int64)
    forms = forms.reshape(-1, PARTS.stop)
    arrays = sorted_map("tag_by_id", forms[1:, ID]) | sorted_map("tag_by_name", forms[1:, NAME])
    spelling_rows = (np.argsort(order) + 1)[uses]
    tag_rows = SortedMap(arrays, "tag_by_id").first(forms[:, ID])[spelling_rows]
    counts = [np.bincount(rows, minlength=len(forms)) for rows in (tag_rows, tag_rows[from_text], spelling_rows)]
    arrays |= column("tag_forms", forms, np.int64) | column("tag_counts", np.transpose(counts), np.int32)
    arrays["spellings"], arrays["spelling_starts"] = _end_to_end(spellings)
    arrays["tag_keys"], arrays["tag_key_starts"] = _end_to_end(f"{tag_key(spelling)}\n" for spelling in spellings)
    return arrays, tag_rows, spelling_rows


def _end_to_end(texts: Iterable[str]) -> tuple[Array, Array]:
    joined, starts = bytearray(), array("q", (0, 0))  # row 0 is empty
    for text in texts:
        joined += text.encode()
        starts.append(len(joined))
    return np.array(joined), narrowed(np.array(starts))
