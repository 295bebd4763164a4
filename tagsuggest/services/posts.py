"""The one path by which posts are written."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from importlib import import_module
from operator import itemgetter
from types import ModuleType
from typing import Any

from django.db import connections, transaction
from django.utils import timezone

from tagsuggest.engine.keys import bookmark_source, object_source, owner_id, resource_id, tag_id, tag_key, url_key
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Post, PostTag, Proposal, Resource, Tag
from tagsuggest.models.base import DEFAULT_SCOPE, chunked, database, delete_rows, insert_rows, select_rows
from tagsuggest.models.changes import log_changes
from tagsuggest.services.cleaning import clean_scope, clean_tags, clean_text, clean_time, clean_url, tags_by_id, user_pk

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
    tag_ids: tuple[int, ...] = field(init=False)
    resource: tuple[int, str] | None = field(init=False)  # its id and key
    _digest: bytes = field(default=b"", init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        self.url, self.scope, tags = clean_url(self.url), clean_scope(self.scope), tags_by_id(self.tags)
        self.tags, self.tag_ids = list(tags.values()), tuple(tags)
        self.title, self.description = clean_text(self.title, "title"), clean_text(self.description, "description")
        self.notes = self.notes and clean_text(self.notes, "notes")
        self.created = None if self.created is None else clean_time(self.created, "created")
        if self.public not in (True, False):
            raise InvalidInput(f"public must be True or False, not {self.public!r}.", "public")
        self.resource = (resource_id(self.url), url_key(self.url)) if self.url.strip() else None
        if self.object_id:
            self.source = object_source(self.scope, self.object_id)
        elif self.owner is None:
            raise InvalidInput("A bookmark needs a user who is saved in the database.", "user")
        elif not self.resource:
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
        """Made once, so bulk work can ask for it before it takes a lock. Change a draft only by `replace`."""
        if not self._digest:
            unconfirmed = _ids(self.unconfirmed)
            chosen = [tag for tag in self.tags if tag_id(tag) not in unconfirmed] if unconfirmed else self.tags
            created = self.created.timestamp() if self.created else 0
            entry = _document().Entry(owner_id(self.owner), self.url, self.title, self.description, chosen, created)
            self._digest = _document().analyse(entry, self.source, _ids(self.hidden)).pack()
        return self._digest


@cache
def _document() -> ModuleType:
    return import_module("tagsuggest.engine.document")  # compiles patterns that start-up has no use for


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
    with transaction.atomic(using=database()):
        return write_drafts(drafts)


def write_drafts(drafts: Iterable[Draft]) -> dict[int, int]:
    """The same for a caller that holds a transaction. A savepoint would make SQLite keep a copy of every page."""
    # Writers that take their locks in one order cannot deadlock.
    by_source = dict(sorted({draft.source: draft for draft in drafts}.items()))
    _insert_shared_rows(by_source.values())
    former_owners, removed = _fill_from_stored(by_source, stored_ids(by_source).values())
    _upsert_posts(by_source.values())
    ids = stored_ids(by_source)
    _replace_links(by_source.values(), ids)
    _remember_removals(removed)
    changed = [(draft.scope, source, draft.owner) for source, draft in by_source.items()]
    changed += [(by_source[source].scope, source, owner) for source, owner in former_owners.items()]
    log_changes((scope, source, owner_id(owner)) for scope, source, owner in changed)
    return ids


def stored_ids(sources: Iterable[int]) -> dict[int, int]:
    """For those of the sources that have a post, its id."""
    return dict(select_rows(Post, "source, id", "source", sources))


def _ids(spellings: Collection[str] | None) -> set[int]:
    return set(map(tag_id, spellings)) if spellings else set()


def _insert_shared_rows(drafts: Collection[Draft]) -> None:
    resources = dict(draft.resource for draft in drafts if draft.resource)
    tags = {tag: spelling for draft in drafts for tag, spelling in zip(draft.tag_ids, draft.tags, strict=True)}
    insert_rows(Resource, ("id", "key"), sorted(resources.items()), ignore_conflicts=True)
    insert_rows(Tag, ("id", "key"), [(tag, tag_key(tags[tag])) for tag in sorted(tags)], ignore_conflicts=True)


def _fill_from_stored(by_source: dict[int, Draft], ids: Iterable[int]) -> tuple[dict[int, Any], list[tuple[int, str]]]:
    """Put stored values where drafts have None.

    Give the former owner of each post that changes hands, and the post id and spelling of each tag that goes.
    """
    former_owners, removed = {}, []
    for chunk in chunked(ids):
        links: dict[int, dict[str, bool]] = defaultdict(dict)
        for pk, spelling, is_hidden in select_rows(PostTag, "post_id, spelling, hidden", "post_id", chunk):
            links[pk][spelling] = is_hidden
        posts = Post.objects.using(database()).filter(pk__in=chunk)
        for pk, source, owner, created, notes in posts.values_list("pk", "source", "owner", "created", "notes"):
            draft = by_source[source]
            if None in (draft.created, draft.notes, draft.hidden):
                hidden = [spelling for spelling, is_hidden in links[pk].items() if is_hidden]
                by_source[source] = replace(
                    draft,
                    created=draft.created or created,
                    notes=notes if draft.notes is None else draft.notes,
                    hidden=hidden if draft.hidden is None else draft.hidden,
                )
            removed += [(pk, spelling) for spelling in links[pk] if tag_id(spelling) not in draft.tag_ids]
            if owner != draft.owner:
                former_owners[source] = owner
    return former_owners, removed


def _remember_removals(removed: list[tuple[int, str]]) -> None:
    """The backlog never applies a tag that has a proposal."""
    for chunk in chunked(removed):
        proposals = Proposal.objects.using(database()).filter(post__in={pk for pk, _ in chunk})
        known = {(pk, tag_id(spelling)) for pk, spelling in proposals.values_list("post", "spelling")}
        insert_rows(Proposal, ("post", "spelling"), [(pk, tag) for pk, tag in chunk if (pk, tag_id(tag)) not in known])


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
        resource = draft.resource[0] if draft.resource else None
        identity = (draft.scope, draft.source, draft.object_id, owners[draft.owner], resource)
        content = (draft.url, draft.title, draft.description, draft.notes or "", bool(draft.public))
        rows.append((*identity, *content, adapt_time(draft.created), modified, draft.digest()))
    insert_rows(Post, (*_POST_FIELDS, "created", "modified", "digest"), rows, upsert_on="source")


def _replace_links(drafts: Collection[Draft], ids: dict[int, int]) -> None:
    for chunk in chunked(ids.values()):
        # `delete()` would load each link and log its post again.
        delete_rows(PostTag, "post_id", chunk)
    flag = bool if connections[database()].vendor == "postgresql" else int  # SQLite's driver is slow to bind a bool
    rows = []
    for draft in drafts:
        pk, hidden, unconfirmed = ids[draft.source], _ids(draft.hidden), _ids(draft.unconfirmed)
        for position, tag in enumerate(draft.tag_ids):
            rows.append((pk, tag, draft.tags[position], position, flag(tag in hidden), flag(tag not in unconfirmed)))
    rows.sort(key=itemgetter(1))  # so that a statement touches few pages of the index of tags
    insert_rows(PostTag, ("post", "tag", "spelling", "position", "hidden", "chosen"), rows)
