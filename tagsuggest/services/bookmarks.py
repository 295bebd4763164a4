"""Finding and editing one person's bookmarks."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from tagsuggest.engine.keys import bookmark_source, tag_id
from tagsuggest.models import Post, PostTag
from tagsuggest.models.backlog import remember_removals
from tagsuggest.models.base import DEFAULT_SCOPE, database, in_transaction
from tagsuggest.services.drafts import Draft, paragraphs
from tagsuggest.services.posts import delete_sources, locked, write_drafts


def bookmarks_of(user: Any) -> QuerySet[Post]:
    posts = Post.objects.using(database()).filter(owner=user.pk, scope=DEFAULT_SCOPE, object_id="")
    return posts.defer("digest").prefetch_related("links").order_by("-created", "-pk")


def saved_at(user: Any, url: str) -> Post | None:
    return bookmarks_of(user).filter(source=bookmark_source(DEFAULT_SCOPE, user.pk, url)).first()


def search(user: Any, words: Iterable[str], tags: Iterable[str]) -> QuerySet[Post]:
    """The bookmarks that have all the tags, and each word somewhere in their text, address or tags."""
    posts = bookmarks_of(user)
    for tag in tags:
        posts = posts.filter(links__tag=tag_id(tag))
    for word in words:
        in_a_tag = Exists(PostTag.objects.filter(_holding(word, "spelling"), post=OuterRef("pk")))
        posts = posts.filter(_holding(word, "title", "url", "description", "notes") | in_a_tag)
    return posts


def _holding(word: str, *fields: str) -> Q:
    # SQLite's LIKE ignores case only in ASCII.
    lookup, value = ("icontains", word) if word.isascii() else ("iregex", re.escape(word))
    return Q(*[(f"{field}__{lookup}", value) for field in fields], _connector=Q.OR)


def most_used_tags(user: Any, limit: int) -> list[tuple[str, int]]:
    """Each tag's spelling and count. The index has them ready, where SQL would count every link again."""
    from tagsuggest.services.live import open_view  # loads NumPy

    with open_view(user, DEFAULT_SCOPE) as view:
        tags = view.own.tags
        ids = tags.in_use()
        uses = tags.uses(ids)
        top = [(tags.spelling(ids.item(at)) or "", uses.item(at)) for at in (-uses).argsort(kind="stable")[:limit]]
    return sorted(top, key=lambda pair: (-pair[1], pair[0]))


def save_edit(post: Post, draft: Draft, *, merging: Post | None = None, revealing: Iterable[str] = ()) -> None:
    """Save `draft` over `post`, also at a new URL.

    `merging` is the bookmark that already has that URL, and `revealing` lists the tags to hide no longer.
    """
    in_transaction(partial(_save_edit, post, draft, merging, set(map(tag_id, revealing))))


def move(post: Post, draft: Draft) -> None:
    """Give the row the draft's URL, so that its address here and whatever refers to it stay good."""
    if draft.source != post.source:
        Post.objects.using(database()).filter(pk=post.pk).update(url=draft.url)


def _save_edit(post: Post, draft: Draft, merging: Post | None, revealed: set[int]) -> None:
    current = {each.pk: each for each in locked(each.pk for each in (post, merging) if each)}
    post, merging = current.get(post.pk, post), merging and current.get(merging.pk)
    hidden = [link.spelling for link in post.links.all() if link.hidden and link.tag_id not in revealed]
    draft = replace(draft, created=post.created, hidden=hidden)
    if merging:
        draft = _merged(draft, Draft.of(merging))
        refused = [*post.proposals.using(database()).values_list("spelling", flat=True), *Draft.of(post).tags]
        remember_removals((merging.pk, tag) for tag in refused if tag_id(tag) not in draft.tag_ids)
        delete_sources([post.source])
    else:
        move(post, draft)
    write_drafts([draft])


def _merged(edited: Draft, other: Draft) -> Draft:
    dates = [draft.created for draft in (edited, other) if draft.created and draft.created.timestamp()]
    confirmed = {tag_id(tag) for tag in edited.tags}
    return replace(
        edited,
        title=edited.title or other.title,
        description=paragraphs((edited.description, other.description)),
        notes=paragraphs((edited.notes, other.notes)),
        tags=[*edited.tags, *other.tags],
        hidden=[*(edited.hidden or ()), *(other.hidden or ())],
        unconfirmed=[tag for tag in other.unconfirmed if tag_id(tag) not in confirmed],
        public=edited.public and other.public,
        created=min(dates, default=edited.created),
    )
