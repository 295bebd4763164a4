"""The one path by which posts are written."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from typing import Any, TypeVar

from django.db import connections, transaction
from django.utils import timezone

from tagsuggest.engine.keys import bookmark_source, object_source, owner_id, resource_id, tag_id, tag_key, url_key
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Post, PostTag, Resource, Tag
from tagsuggest.models.base import DEFAULT_SCOPE, database, delete_rows, insert_rows
from tagsuggest.models.changes import log_changes
from tagsuggest.services.cleaning import clean_scope, clean_tags, clean_text, clean_time, clean_url, user_pk

T = TypeVar("T")
_POST_FIELDS = ("scope", "source", "object_id", "owner", "resource", "url", "title", "description", "notes", "public")


@dataclass(slots=True)
class Draft:
    """A whole post, checked as it is made. Where a field is None, a post that already exists keeps its value."""

    owner: Any  # a user's primary key, or None
    url: str = ""
    title: str = ""
    description: str = ""
    tags: Sequence[str] = ()
    public: bool = False
    created: datetime | None = None
    scope: str = DEFAULT_SCOPE
    object_id: str = ""  # identifies a host's object; a bookmark goes by its owner and URL
    notes: str | None = None
    hidden: Collection[str] | None = None  # those of `tags` that others never see
    unconfirmed: Collection[str] = ()  # those of `tags` that no person chose
    source: int = field(init=False)

    def __post_init__(self) -> None:
        self.url, self.scope, self.tags = clean_url(self.url), clean_scope(self.scope), clean_tags(self.tags)
        self.title, self.description = clean_text(self.title, "title"), clean_text(self.description, "description")
        self.notes = self.notes and clean_text(self.notes, "notes")
        self.created = None if self.created is None else clean_time(self.created, "created")
        if self.public not in (True, False):
            raise InvalidInput(f"public must be True or False, not {self.public!r}.", "public")
        if self.object_id:
            self.source = object_source(self.scope, self.object_id)
        elif self.owner is None:
            raise InvalidInput("A bookmark needs a user who is saved in the database.", "user")
        elif not self.url.strip():
            raise InvalidInput("A bookmark needs a URL, or an id such as 'isbn:9780141439518'.", "url")
        else:
            self.source = bookmark_source(self.scope, self.owner, self.url)

    @classmethod
    def of(cls, post: Post) -> "Draft":
        """The draft that would save this post as it is. Prefetch `links`."""
        links = post.links.all()
        return cls(
            post.owner_id,
            post.url,
            post.title,
            post.description,
            tags=[link.spelling for link in links],
            public=post.public,
            created=post.created,
            scope=post.scope,
            object_id=post.object_id,
            notes=post.notes,
            hidden=[link.spelling for link in links if link.hidden],
            unconfirmed=[link.spelling for link in links if not link.chosen],
        )

    def digest(self) -> bytes:
        from tagsuggest.engine.document import Entry, analyse  # compiles patterns that start-up has no use for

        unconfirmed = _ids(self.unconfirmed)
        chosen = [tag for tag in self.tags if tag_id(tag) not in unconfirmed]
        created = self.created.timestamp() if self.created else 0
        entry = Entry(owner_id(self.owner), self.url, self.title, self.description, chosen, created)
        return analyse(entry, self.source, _ids(self.hidden)).pack()


def save_post(
    user: Any,
    url: str,
    *,
    title: str = "",
    description: str = "",
    tags: Iterable[str] = (),
    public: bool = False,
    created: datetime | None = None,
    scope: str = DEFAULT_SCOPE,
) -> None:
    """Save the user's post for this URL, replacing any earlier one. Its date, notes and hidden tags are kept."""
    save_drafts([Draft(user_pk(user), url, title, description, clean_tags(tags), public, created, scope)])


def delete_post(user: Any, url: str, *, scope: str = DEFAULT_SCOPE) -> bool:
    """Delete the user's post for this URL, and say whether there was one."""
    return delete_sources([bookmark_source(clean_scope(scope), user_pk(user), clean_url(url))]) > 0


def delete_sources(sources: Iterable[int]) -> int:
    posts = Post.objects.using(database()).only("scope", "source", "owner")
    with transaction.atomic(using=database()):
        # A write comes first, since by default SQLite fails a transaction that has read when another is writing.
        Post._base_manager.using(database()).filter(source=0).update(digest=b"")
        deleted = [posts.filter(source__in=chunk).delete()[1] for chunk in chunked(sources)]
    return sum(counts.get(Post._meta.label, 0) for counts in deleted)


def save_drafts(drafts: Iterable[Draft]) -> dict[int, int]:
    """Save all the drafts or none, and give each source's post id. Of two drafts for one post, the later one wins."""
    # Writers that take their locks in one order cannot deadlock.
    by_source = dict(sorted({draft.source: draft for draft in drafts}.items()))
    with transaction.atomic(using=database()):
        _insert_shared_rows(by_source.values())
        former_owners = _fill_from_stored(by_source)
        _upsert_posts(by_source.values())
        ids: dict[int, int] = {}
        for chunk in chunked(by_source):
            ids.update(Post.objects.using(database()).filter(source__in=chunk).values_list("source", "pk"))
        _replace_links(by_source.values(), ids)
        changed = [(draft.scope, source, draft.owner) for source, draft in by_source.items()]
        changed += [(by_source[source].scope, source, owner) for source, owner in former_owners.items()]
        log_changes((scope, source, owner_id(owner)) for scope, source, owner in changed)
    return ids


def chunked(values: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Lists short enough for `__in` on every database."""
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def _ids(spellings: Collection[str] | None) -> set[int]:
    return {tag_id(spelling) for spelling in spellings or ()}


def _insert_shared_rows(drafts: Collection[Draft]) -> None:
    resources = {(resource_id(draft.url), url_key(draft.url)) for draft in drafts if draft.url.strip()}
    tags = {(tag_id(tag), tag_key(tag)) for tag in {tag for draft in drafts for tag in draft.tags}}
    insert_rows(Resource, ("id", "key"), sorted(resources), ignore_conflicts=True)
    insert_rows(Tag, ("id", "key"), sorted(tags), ignore_conflicts=True)


def _fill_from_stored(by_source: dict[int, Draft]) -> dict[int, Any]:
    """Put stored values where drafts have None, and give the former owner of each post that changes hands."""
    former_owners = {}
    for chunk in chunked(by_source):
        posts = Post.objects.using(database()).filter(source__in=chunk)
        stored = list(posts.values_list("source", "owner", "created", "notes"))
        hidden: dict[int, list[str]] = {}
        if stored:
            for source, spelling in posts.filter(links__hidden=True).values_list("source", "links__spelling"):
                hidden.setdefault(source, []).append(spelling)
        for source, owner, created, notes in stored:
            draft = by_source[source]
            by_source[source] = replace(
                draft,
                created=draft.created or created,
                notes=notes if draft.notes is None else draft.notes,
                hidden=hidden.get(source) if draft.hidden is None else draft.hidden,
            )
            if owner != draft.owner:
                former_owners[source] = owner
    return former_owners


def _upsert_posts(drafts: Collection[Draft]) -> None:
    connection = connections[database()]
    adapt_time = connection.ops.adapt_datetimefield_value
    owner_field = Post._meta.get_field("owner")
    owners = {pk: owner_field.get_db_prep_save(pk, connection) for pk in {draft.owner for draft in drafts}}
    now = timezone.now()
    modified = adapt_time(now)
    rows = []
    for draft in drafts:
        draft.created = draft.created or now
        resource = resource_id(draft.url) if draft.url.strip() else None
        identity = (draft.scope, draft.source, draft.object_id, owners[draft.owner], resource)
        content = (draft.url, draft.title, draft.description, draft.notes or "", bool(draft.public))
        rows.append((*identity, *content, adapt_time(draft.created), modified, draft.digest()))
    insert_rows(Post, (*_POST_FIELDS, "created", "modified", "digest"), rows, upsert_on="source")


def _replace_links(drafts: Collection[Draft], ids: dict[int, int]) -> None:
    for chunk in chunked(ids.values()):
        # `delete()` would load each link and log its post again.
        delete_rows(PostTag, "post_id", chunk)
    rows = []
    for draft in drafts:
        hidden, unconfirmed = _ids(draft.hidden), _ids(draft.unconfirmed)
        for position, spelling in enumerate(draft.tags):
            tag = tag_id(spelling)
            rows.append((ids[draft.source], tag, spelling, position, tag in hidden, tag not in unconfirmed))
    insert_rows(PostTag, ("post", "tag", "spelling", "position", "hidden", "chosen"), rows)
