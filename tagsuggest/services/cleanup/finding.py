"""A user's likely duplicates, with what they need to decide."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import QuerySet

from tagsuggest.engine.keys import tag_id
from tagsuggest.models import DistinctPair, Post, PostTag
from tagsuggest.models.base import DEFAULT_SCOPE, database, select_rows
from tagsuggest.services.bookmarks import most_used_tags
from tagsuggest.services.rules import required_tag

TAGS_COMPARED = 20_000
EXAMPLES = 2


class Side(NamedTuple):
    tag: str
    uses: int


class Pair(NamedTuple):
    kind: str
    commoner: Side
    rarer: Side


def likely_duplicates(user: Any) -> list[Pair]:
    from tagsuggest.engine.duplicates import duplicates  # loads NumPy, which a URLconf must not

    uses = dict(most_used_tags(user, TAGS_COMPARED))
    apart = set(kept_apart(user).values_list("lower_tag", "higher_tag"))
    return [
        Pair(kind, Side(commoner, uses[commoner]), Side(rarer, uses[rarer]))
        for kind, rarer, commoner in duplicates(uses, lambda *pair: _ids(*pair) in apart)
    ]


def examples(user: Any, tags: Iterable[str]) -> dict[int, list[str]]:
    """By tag id, the names of the user's newest bookmarks with that tag."""
    from tagsuggest.services.live import open_view  # loads NumPy

    with open_view(user, DEFAULT_SCOPE) as view:
        slots = {tag: view.own.newest(tag, EXAMPLES)[::-1] for tag in map(tag_id, tags)}
        sources = {tag: view.own.sources.data[newest].tolist() for tag, newest in slots.items()}
    rows = select_rows(Post, "source, title, url", "source", set(chain.from_iterable(sources.values())))
    names = {source: title or url for source, title, url in rows}
    return {tag: [names[source] for source in newest if source in names] for tag, newest in sources.items()}


def links_of(user: Any) -> QuerySet[PostTag]:
    links = PostTag.objects.using(database()).order_by()
    return links.filter(post__owner=user.pk, post__scope=DEFAULT_SCOPE, post__object_id="")


def kept_apart(user: Any) -> QuerySet[DistinctPair]:
    return DistinctPair.objects.using(database()).filter(owner=user.pk)


def keep_apart(user: Any, first: str, second: str) -> None:
    lower, higher = _ids(required_tag(first), required_tag(second))
    kept_apart(user).get_or_create(owner_id=user.pk, lower_tag=lower, higher_tag=higher)


def _ids(*tags: str) -> tuple[int, ...]:
    return tuple(sorted(map(tag_id, tags)))
