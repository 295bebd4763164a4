"""How an import joins posts on one URL. `remark` is told of whatever the summary should mention."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from tagsuggest import limits
from tagsuggest.engine.keys import tag_id, tag_key
from tagsuggest.formats.tags import TOO_MANY_TAGS
from tagsuggest.models import UNDATED
from tagsuggest.services.drafts import Draft, ids_of, paragraphs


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


def merge_out_of_sight(stored: Draft, incoming: Draft, remark: Callable[[str], None]) -> Draft:
    """What a private import does to a public post: its tags are hidden, and its text goes only to the notes."""
    notes, waiting = stored.notes or "", ids_of(stored.unconfirmed)
    harmless = (set(stored.tag_ids) - waiting) | (waiting & ids_of(incoming.unconfirmed))
    hidden = [tag for tag in incoming.tags if tag_id(tag) not in harmless]
    if hidden:
        remark("already shared, so the file's new tags are hidden")
    pairs = ((stored.title, incoming.title), (stored.description, incoming.description))
    unseen = [new for old, new in pairs if not old and not _holds(notes, new)]
    incoming = replace(
        incoming,
        title=stored.title and incoming.title,
        description=stored.description and incoming.description,
        notes="" if _holds(notes, incoming.notes or "") else incoming.notes,
        hidden=[*hidden, *(incoming.hidden or ())],
    )
    merged = merge(stored, incoming, remark)
    return replace(merged, notes=paragraphs([*unseen, merged.notes]))


def _holds(notes: str, text: str) -> bool:
    """As whole paragraphs, which is how an earlier import left it."""
    return f"\n\n{text}\n\n" in f"\n\n{notes}\n\n"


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
