"""Changing a mirrored post's tags, which means changing its object's."""

from collections.abc import Iterable
from typing import Any

from django.db import DatabaseError, router, transaction

from tagsuggest.engine.keys import tag_id
from tagsuggest.errors import InvalidInput
from tagsuggest.hosts import registry
from tagsuggest.hosts.mirror import mirror
from tagsuggest.models import Post
from tagsuggest.models.base import database
from tagsuggest.services.cleaning import clean_tags


def write_tags(post: Post, *, add: Iterable[str] = (), remove: Iterable[str] = (), chosen: bool = True) -> Post:
    """Write through the host's own field, and give the post as it then is. All is done, or nothing.

    `chosen=False` marks the tags that this adds as a guess, from which nothing is learned. With True, adding a tag
    that is already there confirms it.
    """
    host, pk = registry.host_of(post.object_id)
    if host is None or host.tag_field is None:
        raise InvalidInput("These tags cannot be changed from here. Edit the object itself.", "post")
    add, remove = clean_tags(add), clean_tags(remove)
    with transaction.atomic(using=database()), transaction.atomic(using=router.db_for_write(host.model)):
        instance = host.objects().filter(pk=pk).first()
        if instance is None:
            raise InvalidInput(f"This {host.model._meta.verbose_name} no longer exists.", "post")
        instance = host.for_editing(instance)
        before = {tag_id(name) for name in host.tag_field.names([pk])[pk]}
        marks = {tag: chosen for tag in map(tag_id, add) if chosen or tag not in before}
        if before != (before - set(map(tag_id, remove))) | set(map(tag_id, add)):
            try:
                host.tag_field.change(instance, post.owner_id, add, remove, new_tags=host.new_tags)
                host.commit_tags(instance)
            except (DatabaseError, InvalidInput):
                raise
            except Exception as error:  # the host's own code, such as its validation
                raise InvalidInput(f"“{instance}” cannot be saved: {error}", "post") from error
        for cause in mirror(host, [pk], post.created, marks).failed.values():
            raise InvalidInput(f"This {host.model._meta.verbose_name} cannot be read: {cause}", "post") from cause
        written = Post.objects.using(database()).filter(object_id=post.object_id).first()
        if written is None:
            raise InvalidInput("That change would take the object out of the registered queryset.", "tags")
        return written


def may_change(user: Any, post: Post) -> bool:
    """The object's owner may, and so may whoever could make the change in the host's own admin."""
    host, pk = registry.host_of(post.object_id)
    instance = host.objects().filter(pk=pk).first() if host else None
    return bool(host and instance is not None and user.is_active and host.may_change(user, instance, post.owner_id))


def is_writable(scope: str) -> bool:
    return any(host.tag_field for host in registry.feeding(scope))
