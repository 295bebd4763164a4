"""Making some objects' posts say what the objects say now. Saves and syncs both come here."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.contrib.auth import get_user_model
from django.db import router

from tagsuggest.engine.keys import tag_id
from tagsuggest.errors import InvalidInput
from tagsuggest.hosts import registry
from tagsuggest.hosts.host import Facts, Host
from tagsuggest.models import Post, PostTag
from tagsuggest.models.base import database
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import delete_sources, save_drafts

logger = logging.getLogger("tagsuggest")
_ROUNDS = 3


@dataclass
class Outcome:
    """Objects by primary key as text. One that failed has no post, since it may have turned private."""

    saved: set[str] = field(default_factory=set)
    deleted: set[str] = field(default_factory=set)
    failed: dict[str, Exception] = field(default_factory=dict)
    scopes: set[str] = field(default_factory=set)  # those in which something changed


def mirror(host: Host, pks: Collection[Any], undated: datetime, marks: Mapping[int, bool] | None = None) -> Outcome:
    """At most 900 objects. `undated` is for a new post with no date; `marks` says by tag id if a person chose it."""
    outcome = Outcome()
    wanted, found = [str(pk) for pk in pks], host.read(pks)
    for _ in range(_ROUNDS):
        written = _write(host, {pk: found.get(pk) for pk in wanted}, undated, marks or {}, outcome)
        # Another process may have mirrored a newer state meanwhile. Looking again needs no lock on the host's rows.
        before, found = found, host.read(written) if written else {}
        wanted = [pk for pk in written if pk not in outcome.failed and found.get(pk) != before.get(pk)]
        if not wanted:
            break
    return outcome


def _write(
    host: Host,
    objects: Mapping[str, Facts | Exception | None],
    undated: datetime,
    marks: Mapping[int, bool],
    outcome: Outcome,
) -> list[str]:
    """Write what differs, and give those objects' primary keys."""
    stored = _stored([host.object_id(pk) for pk in objects])
    drafts, stale = {}, {}
    for pk, facts in objects.items():
        posts = stored.get(host.object_id(pk), [])
        draft = None
        try:
            if isinstance(facts, Exception):
                outcome.failed[pk] = facts
            elif facts:
                draft = _draft(host, pk, facts, posts[0] if posts else None, undated, marks)
        except InvalidInput as error:
            outcome.failed[pk] = error
        if draft and draft not in posts:
            drafts[pk] = draft
        stale.update({post.source: (pk, post.scope) for post in posts if not draft or post.source != draft.source})
    for pk in _without_user(drafts):
        outcome.failed[pk] = InvalidInput(f"owner gave {drafts.pop(pk).owner!r}, which is no user's key.", "owner")
        stale.update({post.source: (pk, post.scope) for post in stored.get(host.object_id(pk), [])})
    if stale:
        delete_sources(stale)
    if drafts:
        save_drafts(drafts.values())
    deleted = {pk for pk, _ in stale.values()} - drafts.keys()
    outcome.saved |= drafts.keys()
    outcome.deleted |= deleted
    outcome.scopes |= {draft.scope for draft in drafts.values()} | {scope for _, scope in stale.values()}
    return [*drafts, *deleted]


def _draft(
    host: Host, pk: str, facts: Facts, post: Draft | None, undated: datetime, marks: Mapping[int, bool]
) -> Draft:
    facts = facts._replace(created=facts.created or (post.created if post else undated))
    draft = Draft(*facts, object_id=host.object_id(pk), notes="", hidden=[])
    if callable(host.scope) and registry.is_reserved(draft.scope):
        raise InvalidInput(f"scope gave {draft.scope!r}, which others may use. Give it a prefix.", "scope")
    if len(draft.object_id) > Post._meta.get_field("object_id").max_length:  # type: ignore[operator]
        raise InvalidInput("Its primary key is too long.", "object")
    chosen = {**{tag_id(tag): False for tag in (post.unconfirmed if post else ())}, **marks}
    draft.unconfirmed = [tag for tag in draft.tags if not chosen.get(tag_id(tag), True)] if chosen else []
    return draft


def _without_user(drafts: Mapping[str, Draft]) -> list[str]:
    """One such object would fail its whole batch at the commit."""
    owners = {draft.owner for draft in drafts.values()} - {None}
    if owners:
        users = get_user_model()
        known = users._base_manager.using(router.db_for_write(users)).filter(pk__in=owners)
        owners -= set(known.values_list("pk", flat=True))
    return [pk for pk, draft in drafts.items() if draft.owner in owners]


def _stored(object_ids: list[str]) -> dict[str, list[Draft]]:
    """Each object's posts: one, unless it is between two scopes."""
    posts = Post.objects.using(database()).filter(object_id__in=object_ids)
    columns = ("pk", "owner", "url", "title", "description", "public", "created", "scope", "object_id")
    rows: list[Any] = list(posts.values_list(*columns))
    tags: dict[int, list[tuple[str, bool]]] = {row[0]: [] for row in rows}
    if rows:
        links = PostTag.objects.using(database()).filter(post__in=tags)
        for post, spelling, chosen in links.values_list("post", "spelling", "chosen"):
            tags[post].append((spelling, chosen))
    found: dict[str, list[Draft]] = {}
    for post, owner, url, title, description, public, created, scope, object_id in rows:
        spellings, unconfirmed = [tag for tag, _ in tags[post]], [tag for tag, chosen in tags[post] if not chosen]
        draft = Draft(owner, url, title, description, spellings, public, created, scope, object_id, "", [], unconfirmed)
        found.setdefault(draft.object_id, []).append(draft)
    return found


def log_failures(host: Host, failed: Mapping[str, Exception]) -> None:
    if failed:
        pk, error = next(iter(failed.items()))
        message = "Cannot mirror %d of %s, such as the one with primary key %s. Check its tagsuggest.register call."
        logger.error(message, len(failed), host.label, pk, exc_info=error)
