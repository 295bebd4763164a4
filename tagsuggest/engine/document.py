"""A post as plain text, and as the terms and tags that an index holds."""

import struct
from array import array
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from xxhash import xxh3_64_intdigest, xxh32_intdigest

from tagsuggest.engine.keys import RULES_VERSION, tag_key
from tagsuggest.engine.page import Page, read_page
from tagsuggest.engine.text import STEMMER_VERSION, tag_form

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
    tags = sorted({tag.id: tag for tag in map(_read_tag, entry.tags)}.values())
    letters = "".join(page.title + page.description)
    marks = bytes([_origin(tag, page, letters) | (_HIDDEN if tag.id in hidden else 0) for tag in tags])
    tie = xxh3_64_intdigest(terms + "\n".join([tag.spelling for tag in tags if tag.id not in hidden]).encode()) >> 1
    spellings = [tag.spelling for tag in tags]
    return Document(entry.created, tie, source, entry.owner, page.place.resource or source, terms, spellings, marks)


class _Tag(NamedTuple):
    id: int
    spelling: str
    key: str
    parts: frozenset[int]
    origin: int  # if the text has all its parts


@lru_cache(maxsize=20_000)
def _read_tag(spelling: str) -> _Tag:
    form = tag_form(spelling)
    parts = frozenset(filter(None, form.parts))
    joiner = next((at for at, joiner in enumerate(JOINERS) if joiner and joiner in spelling), 0)
    origin = JOINED + joiner if len(parts) > 1 else ONE_WORD if parts else NOT_IN_TEXT
    return _Tag(form.id, " ".join(spelling.split()), tag_key(spelling), parts, origin)


def _origin(tag: _Tag, page: Page, letters: str) -> int:
    if page.words.keys() >= tag.parts:
        return tag.origin
    if tag.key in letters and tag.key in map("".join, pairwise(page.title + page.description)):
        return JOINED
    return NOT_IN_TEXT
