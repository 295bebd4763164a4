"""Changing the tags of stored posts, and nothing else about them. Call all of this inside a transaction."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tagsuggest import hosts
from tagsuggest.engine.keys import tag_id
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Post, PostTag
from tagsuggest.models.base import database
from tagsuggest.services.posts import Draft, chunked, save_drafts


class Edit(NamedTuple):
    """Adding a tag that the post already has confirms it, if `chosen`."""

    post: Post
    add: Sequence[str] = ()
    remove: Sequence[str] = ()
    chosen: bool = True

    @property
    def is_for_host(self) -> bool:
        """Confirming is not: the mark is ours, and adding the tag again could bring back one just removed there."""
        present = {link.tag_id for link in self.post.links.all()}
        return bool(self.post.object_id) and (bool(self.remove) or not present.issuperset(map(tag_id, self.add)))


def locked(ids: Iterable[int]) -> list[Post]:
    """Those of the posts that still exist, with their links, safe from other writers."""
    posts = Post.objects.using(database()).select_for_update().defer("digest").order_by("source")
    return [post for chunk in chunked(ids) for post in posts.filter(pk__in=chunk).prefetch_related("links")]


def write(edits: Sequence[Edit]) -> dict[Post, str]:
    """Save the edits, and give the reason for each one that a host refused."""
    direct = [edit for edit in edits if not edit.is_for_host]
    secrets = hidden_tags({edit.post.owner_id for edit in direct}, {tag for edit in direct for tag in edit.add})
    save_drafts(_edited(edit, secrets) for edit in direct)
    refusals = {}
    for post, add, remove, chosen in (edit for edit in edits if edit.is_for_host):
        try:
            hosts.write_tags(post, add=add, remove=remove, chosen=chosen)
        except InvalidInput as error:
            refusals[post] = str(error)
    return refusals


def hidden_tags(owners: Iterable[Any], tags: Iterable[str]) -> set[tuple[Any, int]]:
    """(owner, tag id) wherever an owner hides the tag on some post. Putting it on another must not give it away."""
    links = PostTag.objects.using(database()).filter(hidden=True, post__owner__in=list(owners)).order_by()
    found: set[tuple[Any, int]] = set()
    for chunk in chunked(map(tag_id, tags)):
        found.update(links.filter(tag__in=chunk).values_list("post__owner", "tag").distinct())
    return found


def _edited(edit: Edit, secrets: set[tuple[Any, int]]) -> Draft:
    removed, added = set(map(tag_id, edit.remove)), set(map(tag_id, edit.add))
    links = [link for link in edit.post.links.all() if link.tag_id not in removed]
    for tag in edit.add:
        if all(link.tag_id != tag_id(tag) for link in links):
            hidden = (edit.post.owner_id, tag_id(tag)) in secrets
            links.append(PostTag(tag_id=tag_id(tag), spelling=tag, hidden=hidden, chosen=False))
    for link in links:
        link.chosen |= edit.chosen and link.tag_id in added
    return with_links(edit.post, links)


def with_links(post: Post, links: Sequence[PostTag]) -> Draft:
    return replace(
        Draft.of(post),
        tags=[link.spelling for link in links],
        hidden=[link.spelling for link in links if link.hidden],
        unconfirmed=[link.spelling for link in links if not link.chosen],
    )
