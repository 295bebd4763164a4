"""Changing the tags of stored posts, and nothing else about them. Call all of this inside a transaction."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.utils import timezone

from tagsuggest import hosts
from tagsuggest.engine.keys import tag_id, tag_key
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Post, PostTag, Tag
from tagsuggest.models.base import database, insert_rows
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import save_drafts


class Edit(NamedTuple):
    """Adding a tag that the post already has confirms it."""

    post: Post
    add: Sequence[str] = ()
    remove: Sequence[str] = ()

    @property
    def is_for_host(self) -> bool:
        """Confirming is not: the mark is ours, and adding the tag again could bring back one just removed there."""
        present = {link.tag_id for link in self.post.links.all()}
        return bool(self.post.object_id) and (bool(self.remove) or not present.issuperset(map(tag_id, self.add)))


def write(edits: Sequence[Edit]) -> dict[Post, str]:
    """Save the edits, and give the reason for each one that a host refused."""
    save_drafts(_edited(edit) for edit in edits if not edit.is_for_host)
    return _through_hosts((edit for edit in edits if edit.is_for_host), chosen=True)


def write_guesses(guesses: Mapping[int, Sequence[str]], secrets: Collection[int]) -> tuple[list[int], dict[Post, str]]:
    """Put unconfirmed tags on those of the posts that still have none. Give their ids, and the hosts' refusals."""
    posts = Post.objects.using(database()).filter(pk__in=guesses)
    bare = list(posts.select_for_update().only("owner", "object_id").order_by("source"))
    # Only once the locks are held is this sure to see what their last holders wrote.
    tagged = set(PostTag.objects.using(database()).filter(post__in=guesses).values_list("post", flat=True))
    bare = [post for post in bare if post.pk not in tagged]
    bookmarks = [post for post in bare if not post.object_id]
    spellings = {tag for post in bookmarks for tag in guesses[post.pk]}
    # No index holds unconfirmed tags, so the posts need not be analysed, logged or indexed again.
    links = [
        (post.pk, tag_id(tag), tag, position, tag_id(tag) in secrets, False)
        for post in bookmarks
        for position, tag in enumerate(guesses[post.pk])
    ]
    insert_rows(Tag, ("id", "key"), sorted({(tag_id(tag), tag_key(tag)) for tag in spellings}), ignore_conflicts=True)
    insert_rows(PostTag, ("post", "tag", "spelling", "position", "hidden", "chosen"), links)
    Post._base_manager.using(database()).filter(pk__in=[post.pk for post in bookmarks]).update(modified=timezone.now())
    refusals = _through_hosts((Edit(post, add=guesses[post.pk]) for post in bare if post.object_id), chosen=False)
    return [post.pk for post in bare if post not in refusals], refusals


def _through_hosts(edits: Iterable[Edit], *, chosen: bool) -> dict[Post, str]:
    refusals = {}
    for post, add, remove in edits:
        try:
            hosts.write_tags(post, add=add, remove=remove, chosen=chosen)
        except InvalidInput as error:
            refusals[post] = str(error)
    return refusals


def _edited(edit: Edit) -> Draft:
    removed, added = set(map(tag_id, edit.remove)), set(map(tag_id, edit.add))
    links = [link for link in edit.post.links.all() if link.tag_id not in removed]
    for tag in edit.add:
        if all(link.tag_id != tag_id(tag) for link in links):
            links.append(PostTag(tag_id=tag_id(tag), spelling=tag))
    for link in links:
        link.chosen |= link.tag_id in added
    return with_links(edit.post, links)


def with_links(post: Post, links: Sequence[PostTag]) -> Draft:
    return replace(
        Draft.of(post),
        tags=[link.spelling for link in links],
        hidden=[link.spelling for link in links if link.hidden],
        unconfirmed=[link.spelling for link in links if not link.chosen],
    )
