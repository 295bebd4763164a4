"""Tags for a bare URL, as two lists: what others gave it, and which of the asker's own fit."""

from collections import Counter
from typing import Any

from tagsuggest import limits
from tagsuggest.engine.keys import tag_id, tag_key
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.cleaning import clean_url
from tagsuggest.services.live import open_view
from tagsuggest.services.suggestions import suggest

MOST = 10


def popular_and_recommended(user: Any, url: str) -> tuple[list[str], list[str]]:
    with open_view(user, DEFAULT_SCOPE) as view:
        entries = view.entries_on(clean_url(url))
        given = (tag_id(tag) for entry in entries if entry.owner != view.owner for tag in entry.tags)
        counts = Counter(filter(None, map(view.allowed_as, given)))
        spelled = [(-count, view.spelling(tag)) for tag, count in counts.items()]
        popular = sorted((order, tag_key(tag), tag) for order, tag in spelled if tag)
        # The caller sends no text, but whoever saved the page did.
        title, description = next(((e.title, e.description) for e in reversed(entries) if e.title), ("", ""))
    suggested = suggest(user, url=url, title=title, description=description, limit=limits.SUGGESTIONS)
    with open_view(user, DEFAULT_SCOPE) as view:
        recommended = [found.tag for found in suggested if view.own.tags.spelling(tag_id(found.tag))]
    return [tag for _, _, tag in popular[:MOST]], recommended[:MOST]
