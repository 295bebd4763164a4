"""The one path by which posts are written."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from django.db import connections
from django.db.models import QuerySet
from django.utils import timezone

from tagsuggest.engine.keys import bookmark_source, owner_id, tag_id, tag_key
from tagsuggest.models import Change, Post, PostTag, Resource, Tag
from tagsuggest.models.backlog import remember_removals
from tagsuggest.models.base import (
    DEFAULT_SCOPE,
    chunked,
    database,
    delete_rows,
    in_transaction,
    insert_rows,
    select_rows,
    stored_owner,
)
from tagsuggest.models.changes import log_changes
from tagsuggest.services.cleaning import clean_scope, clean_tags, clean_url, user_pk
from tagsuggest.services.drafts import Draft, ids_of
from tagsuggest.services.secrecy import Link, Secrets, to_hide

_POST_FIELDS = ("scope", "source", "object_id", "owner", "resource", "url", "title", "description", "notes", "public")
_LINK_FIELDS = ("post", "tag", "spelling", "position", "hidden", "chosen")


def save_post(
    user: Any,
    url: str,
    *,
    title: str = "",
    description: str = "",
    tags: Iterable[str] = (),
    public: bool = False,
    created: datetime | None = None,
    scope: str = DEFAULT_SCOPE,
) -> None:
    """Save the user's post for this URL, replacing any earlier one. It keeps its date and notes, and unhides no tag."""
    save_drafts([Draft(user_pk(user), url, title, description, clean_tags(tags), public, created, scope)])


def delete_post(user: Any, url: str, *, scope: str = DEFAULT_SCOPE) -> bool:
    """Delete the user's post for this URL, and say whether there was one."""
    return delete_sources([bookmark_source(clean_scope(scope), user_pk(user), clean_url(url))]) > 0


def delete_sources(sources: Iterable[int]) -> int:
    return in_transaction(partial(_delete, list(sources)))


def _delete(sources: list[int]) -> int:
    # Reading them takes the locks, which `delete` would leave until it has listed the links.
    locked = [list(posts.values_list("pk", flat=True)) for posts in stored_posts(sources)]
    posts = Post.objects.using(database()).only("scope", "source", "owner")
    return sum(posts.filter(pk__in=ids).delete()[1].get(Post._meta.label, 0) for ids in locked)


def save_drafts(drafts: Iterable[Draft], *, by_a_person: bool = True, secrets: Secrets | None = None) -> dict[int, int]:
    """Save all the drafts or none, and give each source's post id. Of two drafts for one post, the later one wins.

    The backlog never puts back a tag that was removed `by_a_person`. The saves of one job share their `secrets`.
    """
    return in_transaction(partial(write_drafts, list(drafts), by_a_person=by_a_person, secrets=secrets))


def write_drafts(
    drafts: Iterable[Draft], *, by_a_person: bool = True, secrets: Secrets | None = None, new: Collection[int] = ()
) -> dict[int, int]:
    """The same for a caller that holds a transaction. A savepoint would make SQLite keep a copy of every page.

    If one of the sources in `new` has a post after all, it raises `IntegrityError`.
    """
    # Writers that take their locks in one order cannot deadlock: stored posts, shared rows, then new posts.
    by_source = dict(sorted({draft.source: draft for draft in drafts}.items()))
    stored = _read_stored(source for source in by_source if source not in new)
    now = timezone.now()
    # A host shows its objects' tags by its own rules.
    asked = [(draft.owner, draft.scope, () if draft.object_id else draft.tag_ids) for draft in by_source.values()]
    secret_tags = (secrets or Secrets()).in_each(asked)
    whole = [
        _filled_in(_guarded(draft, stored.get(source), its_secrets), stored.get(source), now)
        for (source, draft), its_secrets in zip(by_source.items(), secret_tags, strict=True)
    ]
    _insert_shared_rows(whole)
    _insert_posts([draft for draft in whole if draft.source in new], now)
    _insert_posts([draft for draft in whole if draft.source not in new], now, upsert_on="source")
    ids = dict(select_rows(Post, "source, id", "source", by_source))
    _write_links(whole, ids, may_have_links=[pk for source, pk in ids.items() if source not in new])
    if by_a_person:
        remember_removals(
            (ids[source], tag)
            for source, post in stored.items()
            for tag, _, _ in post.links
            if tag_id(tag) not in by_source[source].tag_ids
        )
    # A post that changes hands must also leave its former owner's index.
    owners = [(source, draft.owner) for source, draft in by_source.items()]
    owners += [(source, post.owner) for source, post in stored.items() if post.owner != by_source[source].owner]
    log_changes((by_source[source].scope, source, owner_id(owner)) for source, owner in owners)
    return ids


def stored_posts(sources: Iterable[int]) -> list[QuerySet[Post]]:
    """Those that exist, a few hundred to a query. Reading one locks its posts until the commit."""
    posts = _locking()
    existing = sorted(source for (source,) in select_rows(Post, "source", "source", sources))
    return [posts.filter(source__in=chunk) for chunk in chunked(existing)]


def locked(ids: Iterable[int]) -> list[Post]:
    """Those of the posts that still exist, with their links, safe from other writers."""
    posts = _locking().defer("digest").prefetch_related("links")
    return [post for chunk in chunked(ids) for post in posts.filter(pk__in=chunk)]


def _locking() -> QuerySet[Post]:
    if connections[database()].vendor == "sqlite":
        # It has one lock for all, and by default fails a transaction that reads before it asks for that lock.
        delete_rows(Change, "id", [0])
    return Post.objects.using(database()).select_for_update().order_by("source")


class _Stored(NamedTuple):
    owner: Any
    created: datetime
    notes: str
    public: bool
    links: list[Link]


def _read_stored(sources: Iterable[int]) -> dict[int, _Stored]:
    stored = {}
    for posts in stored_posts(sources):
        links: dict[int, list[Link]] = {}
        for pk, source, *fields in posts.values_list("pk", "source", "owner", "created", "notes", "public"):
            stored[source] = _Stored._make((*fields, links.setdefault(pk, [])))
        for row in select_rows(PostTag, "post_id, spelling, hidden, chosen", "post_id", links):
            links[row[0]].append(row[1:])
    return stored


def _guarded(draft: Draft, stored: _Stored | None, secrets: set[int]) -> Draft:
    if stored is None and not secrets:
        return draft
    hidden = to_hide(draft, stored.links if stored else (), bool(stored and stored.public), secrets)
    if hidden == ids_of(draft.hidden):
        return draft
    return replace(draft, hidden=[tag for tag in draft.tags if tag_id(tag) in hidden])


def _filled_in(draft: Draft, stored: _Stored | None, now: datetime) -> Draft:
    """With stored values where the draft has None."""
    if stored is None or None not in (draft.created, draft.notes):
        return draft if draft.created else replace(draft, created=now)
    notes = stored.notes if draft.notes is None else draft.notes
    return replace(draft, created=draft.created or stored.created, notes=notes)


def _insert_shared_rows(drafts: Collection[Draft]) -> None:
    resources = dict(draft.resource for draft in drafts if draft.resource)
    tags = {tag: spelling for draft in drafts for tag, spelling in zip(draft.tag_ids, draft.tags, strict=True)}
    insert_rows(Resource, ("id", "key"), sorted(resources.items()), ignore_conflicts=True)
    insert_rows(Tag, ("id", "key"), [(tag, tag_key(tags[tag])) for tag in sorted(tags)], ignore_conflicts=True)


def _insert_posts(drafts: Collection[Draft], now: datetime, upsert_on: str | None = None) -> None:
    adapt_time = connections[database()].ops.adapt_datetimefield_value
    owners = {pk: stored_owner(pk) for pk in {draft.owner for draft in drafts}}
    modified = adapt_time(now)
    rows = []
    for draft in drafts:
        resource = draft.resource[0] if draft.resource else None
        identity = (draft.scope, draft.source, draft.object_id, owners[draft.owner], resource)
        content = (draft.url, draft.title, draft.description, draft.notes or "", bool(draft.public))
        rows.append((*identity, *content, adapt_time(draft.created), modified, draft.digest()))
    insert_rows(Post, (*_POST_FIELDS, "created", "modified", "digest"), rows, upsert_on=upsert_on)


def _write_links(drafts: Collection[Draft], ids: dict[int, int], may_have_links: list[int]) -> None:
    """Links that stay keep their rows. Deleting and inserting one key again would make InnoDB lock its neighbours."""
    stored = select_rows(PostTag, "post_id, tag_id, id", "post_id", may_have_links)
    leaving = {(post, tag): pk for post, tag, pk in stored}
    flag = bool if connections[database()].vendor == "postgresql" else int  # SQLite's driver is slow to bind a bool
    added, kept = [], []
    for draft in drafts:
        post, hidden, unconfirmed = ids[draft.source], ids_of(draft.hidden), ids_of(draft.unconfirmed)
        for position, tag in enumerate(draft.tag_ids):
            row = (post, tag, draft.tags[position], position, flag(tag in hidden), flag(tag not in unconfirmed))
            if leaving and (post, tag) in leaving:
                kept.append((leaving.pop((post, tag)), *row))
            else:
                added.append(row)
    for chunk in chunked(leaving.values()):
        delete_rows(PostTag, "id", chunk)  # `delete()` would load each link and log its post again
    insert_rows(PostTag, ("id", *_LINK_FIELDS), kept, upsert_on="id")
    # In the order of their tags, so that a statement touches few pages of that index.
    insert_rows(PostTag, _LINK_FIELDS, sorted(added, key=itemgetter(1)))
