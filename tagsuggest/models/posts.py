"""Posts and their tags. `services.posts` is the quick way to write them; writes through the ORM are logged too."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Self

from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete, post_save, pre_save
from django.dispatch import receiver
from django.utils import timezone

from tagsuggest import limits
from tagsuggest.engine.keys import bookmark_source, object_source, owner_id, resource_id, url_key
from tagsuggest.models.base import PrimaryQuerySet, ScopeField, canonical_owner, chunked, database, insert_rows
from tagsuggest.models.changes import log_changes

# The date of a post that came without one. It sorts first on every database, and never counts as recent.
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)


class Resource(models.Model):
    """A URL or an opaque id, whoever saved it. The primary key is a hash of the key."""

    id = models.BigIntegerField(primary_key=True)
    key = models.TextField()

    def __str__(self) -> str:
        return self.key


class Tag(models.Model):
    """A tag, however it is spelled. The primary key is a hash of the key."""

    id = models.BigIntegerField(primary_key=True)
    key = models.TextField()

    def __str__(self) -> str:
        return self.key


class PostQuerySet(PrimaryQuerySet["Post"]):
    def visible_to(self, user: Any) -> Self:
        shared = models.Q(public=True)
        return self.filter(shared if getattr(user, "pk", None) is None else shared | models.Q(owner=user.pk))

    def update(self, **values: Any) -> int:
        with transaction.atomic(using=database()):
            ids = list(self.using(database()).values_list("pk", flat=True))
            if values.keys() & {"owner", "owner_id", "scope", "source"}:
                mark_changed(ids)
            count = super().update(**values)
            mark_changed(ids, keep_digests=values.keys() <= {"public", "notes", "modified"})
        return count

    def bulk_create(self, objs: Iterable["Post"], *args: Any, **kwargs: Any) -> list["Post"]:
        posts = [post.identified() for post in objs]
        with transaction.atomic(using=database()):
            log_changes((post.scope, post.source, owner_id(post.owner_id)) for post in posts)
            return super().bulk_create(posts, *args, **kwargs)


class Post(models.Model):
    """One person's bookmark, or the mirror of one of a host's objects."""

    scope = ScopeField()
    source = models.BigIntegerField(
        unique=True, editable=False, help_text="A hash of the scope and either the host's object or the owner and URL."
    )
    object_id = models.CharField(max_length=255, blank=True, editable=False, help_text="Set for a host's object.")
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, db_index=False, related_name="tagsuggest_posts"
    )
    # Without constraints on the shared rows, removing unused ones can never fail someone's save.
    resource = models.ForeignKey(
        Resource, models.CASCADE, null=True, editable=False, db_constraint=False, related_name="posts"
    )
    url = models.TextField("URL", blank=True)
    title = models.TextField(blank=True)
    description = models.TextField(blank=True)
    notes = models.TextField(blank=True, help_text="Private, even on a public post.")
    public = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)
    modified = models.DateTimeField(default=timezone.now, editable=False)
    digest = models.BinaryField(default=b"", help_text="A cache of the post as the index holds it. May be empty.")

    objects = PostQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["owner", "scope", "created"], name="tagsuggest_post_owner"),
            models.Index(fields=["scope", "public"], name="tagsuggest_post_scope"),
            models.Index(fields=["object_id"], name="tagsuggest_post_object"),
        ]

    def __str__(self) -> str:
        return (self.title or self.url or self.object_id)[:200]

    @property
    def is_dated(self) -> bool:
        return self.created.timestamp() != 0

    def identified(self) -> Self:
        """With the source and resource that follow from the other fields, and without a digest."""
        self.owner_id = canonical_owner(self.owner_id)
        if self.object_id:
            self.source = object_source(self.scope, self.object_id)
        else:
            self.source = bookmark_source(self.scope, self.owner_id, self.url)
        resource = resource_id(self.url) if self.url.strip() else None
        if resource and resource != self.resource_id:
            insert_rows(Resource, ("id", "key"), [(resource, url_key(self.url))], ignore_conflicts=True)
        self.resource_id, self.digest = resource, b""
        return self


class PostTagQuerySet(PrimaryQuerySet["PostTag"]):
    def update(self, **values: Any) -> int:
        with transaction.atomic(using=database()):
            ids = list(self.using(database()).values_list("post", flat=True))
            count = super().update(**values)
            mark_changed(ids)
        return count

    def bulk_create(self, objs: Iterable["PostTag"], *args: Any, **kwargs: Any) -> list["PostTag"]:
        with transaction.atomic(using=database()):
            links = super().bulk_create(objs, *args, **kwargs)
            mark_changed([link.post_id for link in links])
        return links


class PostTag(models.Model):
    post = models.ForeignKey(Post, models.CASCADE, db_index=False, related_name="links")
    tag = models.ForeignKey(Tag, models.CASCADE, db_constraint=False, db_index=False, related_name="links")
    spelling = models.CharField(max_length=limits.TAG_LENGTH)
    position = models.PositiveSmallIntegerField(default=0)
    hidden = models.BooleanField(default=False, help_text="Private, even on a public post.")
    chosen = models.BooleanField(default=True, help_text="A person chose it. Nothing is learned from the others.")

    objects = PostTagQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        indexes = [models.Index(fields=["tag", "hidden"], name="tagsuggest_link_tag")]
        constraints = [models.UniqueConstraint(fields=["post", "tag"], name="tagsuggest_one_link")]

    def __str__(self) -> str:
        return self.spelling


def mark_changed(post_ids: list[int], *, keep_digests: bool = False) -> None:
    """Log posts that were written behind the service's back, and bring their derived fields in line."""
    for chunk in chunked(set(post_ids)):
        posts = Post._base_manager.using(database()).filter(pk__in=chunk)
        with transaction.atomic(using=database(), savepoint=False):
            if not keep_digests:
                posts.update(digest=b"")
            changed = set()
            for post in posts.only("scope", "source", "owner", "object_id", "url", "resource"):
                source, resource = post.source, post.resource_id
                if (post.identified().source, post.resource_id) != (source, resource):
                    posts.filter(pk=post.pk).update(source=post.source, resource=post.resource_id)
                changed |= {(post.scope, either, owner_id(post.owner_id)) for either in (source, post.source)}
            log_changes(changed)


@receiver([pre_save, post_save], sender=Post)
def _post_saved(instance: Post, using: str, **kwargs: Any) -> None:
    # Before the save too, so that a former owner or scope hears of it.
    instance.identified()
    if instance.pk is not None and using == database():  # `loaddata` can fill another
        mark_changed([instance.pk])


@receiver(post_delete, sender=Post)
def _post_deleted(instance: Post, **kwargs: Any) -> None:
    log_changes([(instance.scope, instance.source, owner_id(instance.owner_id))])


@receiver([post_save, post_delete], sender=PostTag)
def _link_changed(instance: PostTag, using: str, origin: Any = None, **kwargs: Any) -> None:
    # Any other origin is deleting the post itself.
    if using == database() and (origin is None or issubclass(getattr(origin, "model", type(origin)), (PostTag, Tag))):
        mark_changed([instance.post_id])
