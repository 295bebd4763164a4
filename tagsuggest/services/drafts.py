"""A post on its way into the database."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from tagsuggest.engine.keys import bookmark_source, object_source, owner_id, resource_id, tag_id, url_key
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Post
from tagsuggest.models.base import DEFAULT_SCOPE
from tagsuggest.services.cleaning import clean_scope, clean_text, clean_time, clean_url, tags_by_id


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
        """Made once, so ask only when the draft is final. Bulk work asks before it takes a lock."""
        if not self._digest:
            from tagsuggest.engine.document import Entry, analyse  # compiles patterns that start-up has no use for

            unconfirmed = ids_of(self.unconfirmed)
            chosen = [tag for tag in self.tags if tag_id(tag) not in unconfirmed] if unconfirmed else self.tags
            created = self.created.timestamp() if self.created else 0
            entry = Entry(owner_id(self.owner), self.url, self.title, self.description, chosen, created)
            self._digest = analyse(entry, self.source, ids_of(self.hidden)).pack()
        return self._digest


def ids_of(spellings: Collection[str] | None) -> set[int]:
    return set(map(tag_id, spellings)) if spellings else set()


def paragraphs(texts: Iterable[str | None]) -> str:
    """The texts of posts that become one, each once."""
    return "\n\n".join(dict.fromkeys(filter(None, texts)))
