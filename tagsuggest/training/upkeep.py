"""The stages before and after training: bring the posts up to date, and remove what nothing uses."""

from django.db import connections, transaction
from django.db.models import BinaryField, Exists, OuterRef, Value
from django.db.models.functions import Coalesce, Substr

from tagsuggest import hosts
from tagsuggest.engine.document import ANALYSIS_VERSION
from tagsuggest.engine.keys import tag_key, url_key
from tagsuggest.models import Post, PostTag, Resource, Tag
from tagsuggest.models.base import chunked, database, insert_rows
from tagsuggest.models.changes import index_follows
from tagsuggest.services.parts import clear_cache, delete_unused_parts
from tagsuggest.services.reading import document_of
from tagsuggest.services.snapshots import serving
from tagsuggest.training.job import Job, Result


@index_follows()
def sync(job: Job) -> Result:
    synced = hosts.sync(job.scope, job.progress, publish=False)
    counts = {
        "Objects mirrored": synced.saved,
        "Posts of vanished objects deleted": synced.deleted,
        "Objects that could not be read": len(synced.failed),
        "Posts analysed again": _rewrite_digests(job),
    }
    return Result(note=" ".join(f"{what}: {count:,}." for what, count in counts.items() if count))


def clean_up(job: Job) -> Result:
    delete_unused_parts()
    version = serving(job.scope)
    clear_cache(job.scope, keep=version.parts.values() if version else ())
    tags, resources = _delete_unused(Tag, PostTag, "tag_id"), _delete_unused(Resource, Post, "resource_id")
    _put_back_missing()
    return Result(note=f"Unused tags removed: {tags:,}. Unused resources removed: {resources:,}.")


def _rewrite_digests(job: Job) -> int:
    """Readers analyse a post again each time if its digest is empty or follows other rules."""
    posts = Post._base_manager.using(database())  # whose writes are not logged
    outdated = posts.filter(scope=job.scope)
    if not job.run.options.get("force"):
        outdated = outdated.alias(
            version=Coalesce(Substr("digest", 1, 4, output_field=BinaryField()), Value(b""), output_field=BinaryField())
        )
        outdated = outdated.exclude(version=ANALYSIS_VERSION.to_bytes(4, "little"))
    ids = list(outdated.order_by("source").values_list("pk", flat=True))
    for number, chunk in enumerate(chunked(ids, 100)):
        with transaction.atomic(using=database()):
            for post in posts.filter(pk__in=chunk).order_by("source").select_for_update().prefetch_related("links"):
                posts.filter(pk=post.pk).update(digest=document_of(post).pack())
        job.progress(number * 100, len(ids))
    return len(ids)


def _delete_unused(model: type[Tag | Resource], user: type[PostTag | Post], column: str) -> int:
    in_use = Exists(user._base_manager.filter(**{column: OuterRef("pk")}))
    unused = list(model.objects.using(database()).filter(~in_use).order_by("pk").values_list("pk", flat=True))
    table, users = model._meta.db_table, user._meta.db_table
    with connections[database()].cursor() as cursor:
        for chunk in chunked(unused):
            # `delete()` would cascade to a post saved in the meantime.
            cursor.execute(
                f"DELETE FROM {table} WHERE id IN ({','.join(['%s'] * len(chunk))}) "
                f"AND NOT EXISTS (SELECT 1 FROM {users} WHERE {column} = {table}.id)",
                chunk,
            )
    return len(unused)


def _put_back_missing() -> None:
    """A save that was under way may have counted on a row that this run or the last one removed."""
    links = PostTag.objects.using(database()).filter(~Exists(Tag.objects.filter(pk=OuterRef("tag")))).order_by()
    tags = {(tag, tag_key(spelling)) for tag, spelling in links.values_list("tag", "spelling")}
    insert_rows(Tag, ("id", "key"), sorted(tags), ignore_conflicts=True)
    posts = Post.objects.using(database()).filter(~Exists(Resource.objects.filter(pk=OuterRef("resource"))))
    urls = posts.filter(resource__isnull=False).values_list("resource", "url")
    insert_rows(Resource, ("id", "key"), sorted({(pk, url_key(url)) for pk, url in urls}), ignore_conflicts=True)
