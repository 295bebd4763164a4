"""Exporting bookmarks, oldest first, without holding them all in memory."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC
from typing import Any

from django.contrib.auth import get_user_model
from django.db.models import QuerySet

from tagsuggest.formats.records import Record
from tagsuggest.models import Post, PostTag
from tagsuggest.models.base import DEFAULT_SCOPE, chunked, database, select_rows


def bookmarks(user: Any = None, scope: str = DEFAULT_SCOPE) -> QuerySet[Post]:
    """One user's bookmarks, or everyone's. Mirrors of a host's objects are the host's to export."""
    posts = Post.objects.using(database()).filter(scope=scope, object_id="", owner__isnull=False)
    return posts if user is None else posts.filter(owner=user.pk)


def records(posts: QuerySet[Post]) -> Iterator[Record]:
    fields = ("url", "title", "description", "notes", "public")
    rows = posts.order_by("created", "source").values_list("pk", "owner", "created", *fields)
    for chunk in chunked(rows.iterator(900)):
        owners = get_user_model()._base_manager.using(database()).in_bulk({row[1] for row in chunk})
        links, ids = defaultdict(list), [row[0] for row in chunk]
        for pk, _, *link in sorted(select_rows(PostTag, "post_id, position, spelling, hidden, chosen", "post_id", ids)):
            links[pk].append(link)
        for pk, owner, created, *values in chunk:
            if owner in owners:  # or deleted just now, with their posts
                yield Record(
                    **dict(zip(fields, values, strict=True)),
                    tags=tuple(tag for tag, _, _ in links[pk]),
                    hidden_tags=tuple(tag for tag, hidden, _ in links[pk] if hidden),
                    unconfirmed_tags=tuple(tag for tag, _, chosen in links[pk] if not chosen),
                    time=created.astimezone(UTC) if created.timestamp() else None,
                    user=owners[owner].get_username(),
                )
