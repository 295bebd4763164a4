"""Posts from the database, in the forms that the engine takes."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from django.db import connections
from django.db.models import QuerySet

from tagsuggest.engine.document import Document, Entry, analyse, unpack
from tagsuggest.engine.keys import owner_id, resource_id, tag_id
from tagsuggest.engine.memory import POSTS_READ_ON_A_URL
from tagsuggest.models import Post, PostTag
from tagsuggest.models.base import chunked, database, stored_owner


def documents(rows: Iterable[tuple[int, Any]]) -> Iterator[Document]:
    """From each (source, digest). A post whose digest is empty or outdated is read and analysed again."""
    outdated = []
    for source, digest in rows:
        if document := unpack(source, bytes(digest)):
            yield document
        else:
            outdated.append(source)
    for chunk in chunked(outdated):
        for post in Post.objects.using(database()).filter(source__in=chunk).prefetch_related("links"):
            yield document_of(post)


def document_of(post: Post) -> Document:
    """From the row and its prefetched links, whatever wrote them."""
    links = post.links.all()
    chosen = [link.spelling for link in links if link.chosen and link.spelling.strip()]
    entry = Entry(owner_id(post.owner_id), post.url, post.title, post.description, chosen, post.created.timestamp())
    return analyse(entry, post.source, {tag_id(link.spelling) for link in links if link.hidden})


def public_documents(scope: str) -> Iterator[Document]:
    rows = Post.objects.using(database()).filter(scope=scope, public=True).values_list("source", "digest")
    shared = (document.shared() for document in documents(rows.iterator(5000)))
    return (document for document in shared if document.tags)


def own_documents(scope: str, owner: Any) -> Iterator[Document]:
    with connections[database()].cursor() as cursor:
        # A user's first request waits for this, and the ORM would take longer than the query.
        cursor.execute(
            f"SELECT source, digest FROM {Post._meta.db_table} WHERE owner_id = %s AND scope = %s",
            [stored_owner(owner), scope],
        )
        yield from documents(chain.from_iterable(iter(lambda: list(cursor.fetchmany(1000)), [])))


def entries(posts: QuerySet[Post], viewer: Any = None) -> list[Entry]:
    """The posts in time order, with the tags that people chose. Hidden ones show only on `viewer`'s own posts."""
    found = []
    rows = posts.using(database()).values_list("pk", "owner", "url", "title", "description", "created")
    for chunk in chunked(rows.iterator(5000)):
        owners = {row[0]: row[1] for row in chunk}
        tags: dict[int, list[str]] = {pk: [] for pk in owners}
        links = PostTag.objects.using(database()).filter(post__in=owners, chosen=True)
        for pk, spelling, hidden in links.values_list("post", "spelling", "hidden"):
            if not hidden or (viewer is not None and owners[pk] == viewer):
                tags[pk].append(spelling)
        for pk, owner, url, title, description, created in chunk:
            found.append(Entry(owner_id(owner), url, title, description, tags[pk], created.timestamp()))
    return sorted(found, key=lambda entry: (entry.created, entry.url, entry.title, entry.description, entry.tags))


def public_entries(scope: str) -> list[Entry]:
    """All that shared models may learn from."""
    return entries(Post.objects.filter(scope=scope, public=True))


def entries_on(scope: str, user: Any, url: str, *, leaving_out: int | None = None) -> list[Entry]:
    """The newest posts on a URL that the user can see."""
    if not url.strip():
        return []
    posts = Post.objects.filter(resource=resource_id(url), scope=scope).visible_to(user)
    if leaving_out is not None:
        posts = posts.exclude(source=leaving_out)
    return entries(posts.order_by("-created", "source")[:POSTS_READ_ON_A_URL], getattr(user, "pk", None))
