"""A tag that its owner hides is suggested to them like any other. Picking it must not give it away."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef

from tagsuggest.engine.keys import tag_id
from tagsuggest.models import Post, PostTag
from tagsuggest.models.base import database, select_rows
from tagsuggest.services.drafts import Draft

Link = tuple[str, bool, bool]  # a spelling, whether it is hidden, and whether a person chose it


def secret_tags(owner: Any, scope: str, among: Iterable[int]) -> set[int]:
    """The ids of those tags that the owner hides on some post, and shows on none."""
    # Every save asks, and nearly always nobody hides any of them.
    suspects = [tag for (tag,) in select_rows(PostTag, "DISTINCT tag_id", "tag_id", among, hidden=True)]
    if not suspects:
        return set()
    theirs = Post.objects.filter(pk=OuterRef("post"), owner=owner, scope=scope)
    links = PostTag.objects.using(database())
    # With a plain `hidden=True`, SQLite would read all of a tag's links.
    hidden, shown = links.filter(Exists(theirs), hidden__in=[True]), links.filter(hidden=False, chosen=True)
    shown = shown.filter(post__owner=owner, post__scope=scope, post__public=True)
    return {tag for tag in suspects if hidden.filter(tag=tag).exists() and not shown.filter(tag=tag).exists()}


def to_hide(draft: Draft, stored: Iterable[Link]) -> list[str]:
    """Its tags that were hidden, and the secret ones among those that others would see for the first time."""
    had = {tag_id(spelling): hidden for spelling, hidden, chosen in stored if hidden or chosen}
    secrets = secret_tags(draft.owner, draft.scope, [tag for tag in draft.tag_ids if tag not in had])
    return [spelling for tag, spelling in zip(draft.tag_ids, draft.tags, strict=True) if had.get(tag, tag in secrets)]
