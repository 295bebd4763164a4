"""Finding and editing one person's bookmarks."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from tagsuggest.engine.keys import bookmark_source, tag_id
from tagsuggest.models import Post, PostTag
from tagsuggest.models.backlog import remember_removals
from tagsuggest.models.base import DEFAULT_SCOPE, database
from tagsuggest.services.drafts import Draft, paragraphs
from tagsuggest.services.posts import delete_sources, save_drafts
from tagsuggest.services.retagging import hidden_tags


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


def save_new(draft: Draft) -> None:
    save_drafts([replace(draft, hidden=_secrets_among(draft.tags, draft))])


def save_edit(post: Post, draft: Draft, *, merging: Post | None = None) -> None:
    """Save `draft` over `post`, also at a new URL. `merging` is the bookmark that already has that URL."""
    stored = Draft.of(post)
    had = set(map(tag_id, stored.tags))
    secrets = _secrets_among([tag for tag in draft.tags if tag_id(tag) not in had], draft)
    draft = replace(draft, created=post.created, hidden=[*(stored.hidden or ()), *secrets])
    with transaction.atomic(using=database()):
        if merging:
            draft = _merged(draft, Draft.of(merging))
            refused = [*post.proposals.using(database()).values_list("spelling", flat=True), *stored.tags]
            remember_removals((merging.pk, tag) for tag in refused if tag_id(tag) not in draft.tag_ids)
            delete_sources([post.source])
        elif draft.source != post.source:
            # The row moves, so that its address here and whatever refers to it stay good.
            Post.objects.using(database()).filter(pk=post.pk).update(url=draft.url)
        save_drafts([draft])


def _secrets_among(tags: Sequence[str], draft: Draft) -> list[str]:
    """A tag that its owner hides elsewhere is suggested to them like any other. Picking it must not give it away."""
    secrets = hidden_tags(draft.owner, draft.scope) if tags else set()
    return [tag for tag in tags if tag_id(tag) in secrets]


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
