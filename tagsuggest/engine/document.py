"""A post as plain text, and as the terms and tags that an index holds."""

import struct
from array import array
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from xxhash import xxh3_64_intdigest, xxh32_intdigest

from tagsuggest.engine.keys import RULES_VERSION, tag_id, tag_key
from tagsuggest.engine.memo import memo
from tagsuggest.engine.page import read_page
from tagsuggest.engine.text import STEMMER_VERSION, tag_parts

# Raise the number when `read_page` or the layout below changes. Stored digests are then made again from the posts.
ANALYSIS_VERSION = xxh32_intdigest(f"3 {RULES_VERSION} {STEMMER_VERSION}".encode())

# How a tag came out of its post's text: not at all, as one word, or as several joined by one of `JOINERS`.
NOT_IN_TEXT, ONE_WORD, JOINED = 0, 1, 2
JOINERS = ("", "-", "_", " ", ".")
_HIDDEN = 0x80
_HEADER = struct.Struct("<IdqqqHH")


class Entry(NamedTuple):
    """A post as plain text. `owner` is an `owner_id`, and `created` is in Unix seconds, with 0 for unknown."""

    owner: int
    url: str
    title: str
    description: str
    tags: Sequence[str]
    created: float


class Document(NamedTuple):
    """A post as an index holds it."""

    created: float
    tie: int  # a hash of what others may see, so that equal times sort alike whatever the database's ids
    source: int
    owner: int
    resource: int  # or the source, for a post without a URL
    terms: bytes  # 64-bit integers
    tags: Sequence[str]
    marks: bytes  # for each tag, how it came out of the text, and whether it is hidden

    def shared(self) -> "Document":
        """Without the tags that only the owner may see."""
        if max(self.marks, default=0) < _HIDDEN:
            return self
        kept = [at for at, mark in enumerate(self.marks) if mark < _HIDDEN]
        return self._replace(tags=[self.tags[at] for at in kept], marks=bytes(self.marks[at] for at in kept))

    def origins(self) -> bytes:
        return self.marks.translate(_WITHOUT_HIDDEN)

    def pack(self) -> bytes:
        header = _HEADER.pack(
            ANALYSIS_VERSION, self.created, self.tie, self.owner, self.resource, len(self.terms), len(self.marks)
        )
        return header + self.terms + self.marks + "\n".join(self.tags).encode()


_WITHOUT_HIDDEN = bytes(mark & ~_HIDDEN for mark in range(256))


def unpack(source: int, digest: bytes) -> Document | None:
    """None if the digest was cleared, or made by other rules."""
    if len(digest) < _HEADER.size:
        return None
    version, created, tie, owner, resource, term_bytes, tag_count = _HEADER.unpack_from(digest)
    if version != ANALYSIS_VERSION:
        return None
    marks_at = _HEADER.size + term_bytes
    tags_at = marks_at + tag_count
    tags = digest[tags_at:].decode().split("\n") if tag_count else []
    return Document(
        created, tie, source, owner, resource, digest[_HEADER.size : marks_at], tags, digest[marks_at:tags_at]
    )


def analyse(entry: Entry, source: int, hidden: Collection[int] = ()) -> Document:
    """`source` is any number that is unique to the post, and `hidden` holds the ids of its hidden tags."""
    page = read_page(entry.url, entry.title, entry.description)
    terms = array("q", page.terms()).tobytes()
    letters = "".join(page.title + page.description)
    spellings, shown, marks = [], [], bytearray()
    for tag, (spelling, key, parts, origin) in sorted(dict(map(_read_tag, entry.tags)).items()):
        if not all(map(page.words.__contains__, parts)):
            is_run_together = key in letters and key in map("".join, pairwise(page.title + page.description))
            origin = JOINED if is_run_together else NOT_IN_TEXT
        spellings.append(spelling)
        if tag in hidden:
            marks.append(origin | _HIDDEN)
        else:
            marks.append(origin)
            shown.append(spelling)
    tie = xxh3_64_intdigest(terms + "\n".join(shown).encode()) >> 1
    resource = page.place.resource or source
    return Document(entry.created, tie, source, entry.owner, resource, terms, spellings, bytes(marks))


@memo(20_000)
def _read_tag(spelling: str) -> tuple[int, tuple[str, str, tuple[int, ...], int]]:
    """A tag's id, with its tidy spelling, its key, its parts, and its origin if a text has all those parts."""
    parts = tuple(tag_parts(spelling))
    origin = ONE_WORD if parts else NOT_IN_TEXT
    if len(set(parts)) > 1:
        origin = JOINED + next((at for at, joiner in enumerate(JOINERS) if joiner and joiner in spelling), 0)
    return tag_id(spelling), (" ".join(spelling.split()), tag_key(spelling), parts, origin)
