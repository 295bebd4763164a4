"""Exporting bookmarks, oldest first, without holding them all in memory."""

from collections.abc import Iterator
from datetime import UTC
from typing import Any

from django.db.models import QuerySet

from tagsuggest.formats.records import Record
from tagsuggest.models import Post
from tagsuggest.models.base import DEFAULT_SCOPE, database
from tagsuggest.services.drafts import Draft


def bookmarks(user: Any = None, scope: str = DEFAULT_SCOPE) -> QuerySet[Post]:
    """One user's bookmarks, or everyone's. Mirrors of a host's objects are the host's to export."""
    posts = Post.objects.using(database()).filter(scope=scope, object_id="", owner__isnull=False)
    return posts if user is None else posts.filter(owner=user.pk)


def records(posts: QuerySet[Post]) -> Iterator[Record]:
    ordered = posts.defer("digest").order_by("created", "source").prefetch_related("links", "owner")
    for post in ordered.iterator(900):
        assert post.owner is not None
        draft = Draft.of(post)
        yield Record(
            url=post.url,
            title=post.title,
            description=post.description,
            notes=post.notes,
            tags=tuple(draft.tags),
            hidden_tags=tuple(draft.hidden or ()),
            unconfirmed_tags=tuple(draft.unconfirmed),
            time=post.created.astimezone(UTC) if post.is_dated else None,
            public=post.public,
            user=post.owner.get_username(),
        )
