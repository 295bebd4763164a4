"""A tag that its owner hides is suggested to them like any other. Picking it must not give it away."""

from collections.abc import Collection, Iterable
from operator import itemgetter
from typing import Any

from tagsuggest.engine.keys import tag_id
from tagsuggest.models import PostTag
from tagsuggest.models.base import chunked, database, select_rows
from tagsuggest.services.drafts import Draft, ids_of

Link = tuple[str, bool, bool]  # a spelling, whether it is hidden, and whether a person chose it
Use = tuple[int, Any, str]  # a tag's id, an owner and a scope


class Secrets:
    """The tags that an owner hides on some post, and shows on none.

    Each is judged once, when first met. So what a long job writes in one step does not sway its next.
    """

    def __init__(self) -> None:
        self._met: set[int] = set()
        self._unjudged: set[Use] = set()  # hidden somewhere, and perhaps also shown
        self._secret: set[Use] = set()

    def among(self, owner: Any, scope: str, tags: Collection[int]) -> set[int]:
        return self.in_each([(owner, scope, tags)])[0]

    def in_each(self, posts: Collection[tuple[Any, str, Collection[int]]]) -> list[set[int]]:
        """The secret ones among the tags of each (owner, scope, tags)."""
        new = {tag for _, _, tags in posts for tag in tags} - self._met
        self._met |= new
        self._unjudged |= _hidden(new)
        asked = self._unjudged.intersection((tag, owner, scope) for owner, scope, tags in posts for tag in tags)
        self._unjudged -= asked
        self._secret |= asked - _shown(asked)
        return [{tag for tag in tags if (tag, owner, scope) in self._secret} for owner, scope, tags in posts]


def _hidden(tags: Iterable[int]) -> set[Use]:
    # Every save asks, and nearly always nobody hides any of them.
    suspects = [tag for (tag,) in select_rows(PostTag, "DISTINCT tag_id", "tag_id", tags, hidden=True)]
    # With a plain `hidden=True`, SQLite would read all of a tag's links.
    return {use for chunk in chunked(suspects) for use in _uses(tag__in=chunk, hidden__in=[True])}


def _shown(uses: Collection[Use]) -> set[Use]:
    """At least those of the uses that others can see."""
    shown = set()
    for chunk in chunked(sorted(uses, key=itemgetter(0))):
        tags, owners, _ = map(set, zip(*chunk, strict=True))
        shown |= _uses(tag__in=tags, post__owner__in=owners, hidden=False, chosen=True, post__public=True)
    return shown


def _uses(**conditions: Any) -> set[Use]:
    links = PostTag.objects.using(database()).filter(**conditions).order_by()
    return set(links.values_list("tag", "post__owner", "post__scope").distinct())


def to_hide(draft: Draft, stored: Collection[Link], was_public: bool, secrets: set[int]) -> set[int]:
    """The tags that the draft hides, or else those that were hidden, and the secret ones that this save brings out.

    So the one way to show a secret tag is to stop hiding it on a post that has it.
    """
    were_hidden = {tag_id(spelling) for spelling, hidden, _ in stored if hidden}
    gets_shared = draft.public and not was_public
    were_there = {tag_id(spelling) for spelling, _, chosen in stored if chosen and not gets_shared}
    asked = were_hidden if draft.hidden is None else ids_of(draft.hidden)
    return (asked | (secrets - were_hidden - were_there)).intersection(draft.tag_ids)
