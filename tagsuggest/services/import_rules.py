"""How an import joins posts on one URL. `remark` is told of whatever the summary should mention."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from tagsuggest import limits
from tagsuggest.engine.keys import tag_key
from tagsuggest.formats.tags import TOO_MANY_TAGS
from tagsuggest.models import UNDATED
from tagsuggest.services.drafts import Draft, paragraphs


def combine(drafts: list[Draft], remark: Callable[[str], None]) -> Draft:
    """One post from a URL that the file lists more than once, as when it sat in two folders."""
    return replace(
        drafts[0],
        title=next((draft.title for draft in drafts if draft.title), ""),
        description=paragraphs(draft.description for draft in drafts),
        notes=paragraphs(draft.notes for draft in drafts),
        public=all(draft.public for draft in drafts),
        created=min((draft.created for draft in drafts if draft.created and _is_dated(draft)), default=UNDATED),
        **_all_tags(drafts, remark),
    )


def merge(stored: Draft, incoming: Draft, remark: Callable[[str], None]) -> Draft:
    """The stored post with the file's tags added and its blanks filled."""
    pairs = {name: (getattr(stored, name), getattr(incoming, name)) for name in ("title", "description", "notes")}
    if any(ours and theirs and ours != theirs for ours, theirs in pairs.values()):
        remark("already saved with other text, which was kept")
    return replace(
        stored,
        created=stored.created if _is_dated(stored) else incoming.created,
        **{name: ours or theirs for name, (ours, theirs) in pairs.items()},
        **_all_tags([stored, incoming], remark),
    )


def out_of_sight(incoming: Draft, stored: Draft) -> Draft:
    """What a private import adds to a public post: hidden tags, and text only as notes."""
    shown = set(map(tag_key, stored.tags))
    unseen = [
        new for old, new in ((stored.title, incoming.title), (stored.description, incoming.description)) if not old
    ]
    return replace(
        incoming,
        title=stored.title and incoming.title,
        description=stored.description and incoming.description,
        notes=paragraphs([*unseen, incoming.notes]),
        hidden=[tag for tag in incoming.tags if tag_key(tag) not in shown],
    )


def _all_tags(drafts: Sequence[Draft], remark: Callable[[str], None]) -> dict[str, Any]:
    """Each tag as the first draft to have it has it, but hidden or confirmed if any of them says so."""
    first: dict[str, tuple[str, bool]] = {}
    for draft in drafts:
        unconfirmed = set(map(tag_key, draft.unconfirmed))
        for tag in draft.tags:
            spelling, is_unconfirmed = first.get(tag_key(tag), (tag, True))
            first[tag_key(tag)] = (spelling, is_unconfirmed and tag_key(tag) in unconfirmed)
    if len(first) > limits.TAGS_PER_POST:
        remark(TOO_MANY_TAGS)
    kept = list(first.values())[: limits.TAGS_PER_POST]
    hidden = {tag_key(tag) for draft in drafts for tag in draft.hidden or ()}
    return {
        "tags": [tag for tag, _ in kept],
        "hidden": [tag for tag, _ in kept if tag_key(tag) in hidden],
        "unconfirmed": [tag for tag, is_unconfirmed in kept if is_unconfirmed],
    }


def _is_dated(draft: Draft) -> bool:
    return draft.created is not None and draft.created.timestamp() != 0
