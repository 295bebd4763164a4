"""An entry's tags: which are hidden, and which are not tags at all."""

import re
from collections.abc import Iterator

from tagsuggest.engine.keys import tag_key
from tagsuggest.formats.records import TAG_SEPARATORS, Options, RawEntry, Report, tidy
from tagsuggest.limits import TAG_LENGTH, TAGS_PER_POST

TOO_MANY_TAGS = f"tags skipped past the limit of {TAGS_PER_POST} on a bookmark"
# Services keep a bookmark's state among its tags.
STATE_MARKERS = {"linkding:bookmarks.archived", "linkding:archived", "no_tag", "system:unfiled"}
# Also inside a tag, since a list may have had another separator than the one it was split at.
DOTTED = re.compile(r"(?<![^\s,;|])\.")
# Folders that a browser or a service made, and that say nothing of what is in them.
STOCK_FOLDERS = re.compile(
    r"(other |mobile |unsorted )?(bookmarks|favou?rites)( bar| menu| toolbar)?|reading list"
    r"|unlabeled|unsorted|unread|archive|starred",
    re.IGNORECASE,
)


def tags_of(entry: RawEntry, options: Options, report: Report) -> tuple[tuple[str, ...], ...]:
    """All of the entry's tags, and those among them that are hidden."""
    ours = entry.hidden_tags is not None
    hidden = {tag_key(tag) for tag in entry.hidden_tags or ()}
    kept: dict[str, str] = {}
    for spelling in _spellings(entry, options):
        tag = " ".join(tidy(spelling, exact=ours).split())
        key = tag_key(tag)
        if not key or key in kept:
            continue
        if not ours and key in STATE_MARKERS:
            report.remarks["state markers left out of the tags"].add(entry.where, tag)
        elif len(tag) > TAG_LENGTH:
            report.remarks[f"tags skipped for being over {TAG_LENGTH} characters"].add(entry.where, tag)
        elif len(kept) == TAGS_PER_POST:
            report.remarks[TOO_MANY_TAGS].add(entry.where, tag)
        else:
            kept[key] = tag
            if not ours and DOTTED.search(tag):
                report.remarks["tags hidden from other people by their leading dot"].add(entry.where, tag)
                hidden.add(key)
    return tuple(kept.values()), tuple(tag for key, tag in kept.items() if key in hidden)


def _spellings(entry: RawEntry, options: Options) -> Iterator[str]:
    if isinstance(entry.tags, str):
        mark = TAG_SEPARATORS.get(options.tag_separator) or entry.tag_separator
        yield from entry.tags.split(None if mark == " " else mark)
    else:
        yield from entry.tags
    yield from entry.hidden_tags or ()
    if options.folders_as_tags:
        for folder in entry.folders:
            if not STOCK_FOLDERS.fullmatch(folder.strip()):
                yield from folder.split(",")
