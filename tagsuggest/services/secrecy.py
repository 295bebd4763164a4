"""A tag that its owner hides is suggested to them like any other. Picking it must not give it away."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Exists, OuterRef

from tagsuggest.engine.keys import tag_id
from tagsuggest.models import Post, PostTag
from tagsuggest.models.base import chunked, database, select_rows
from tagsuggest.services.drafts import Draft, ids_of

Link = tuple[str, bool, bool]  # a spelling, whether it is hidden, and whether a person chose it


class Secrets:
    """The tags that an owner hides on some post, and shows on none.

    Each is judged once, when first met. So what a long job writes in one step does not sway its next.
    """

    def __init__(self) -> None:
        self._hidden_by_anyone: dict[int, bool] = {}
        self._verdicts: defaultdict[tuple[Any, str], dict[int, bool]] = defaultdict(dict)

    def among(self, owner: Any, scope: str, tags: Collection[int]) -> set[int]:
        self._screen(tags)
        suspects = [tag for tag in tags if self._hidden_by_anyone[tag]]
        verdicts = self._verdicts[owner, scope]
        for chunk in chunked(tag for tag in suspects if tag not in verdicts):
            verdicts |= dict.fromkeys(chunk, False) | dict.fromkeys(_secret_tags(owner, scope, chunk), True)
        return {tag for tag in suspects if verdicts[tag]}

    def on(self, drafts: Iterable[Draft]) -> dict[tuple[Any, str], set[int]]:
        """For each owner and scope, the secret ones among their drafts' tags."""
        tags: defaultdict[tuple[Any, str], set[int]] = defaultdict(set)
        for draft in drafts:
            tags[draft.owner, draft.scope].update(draft.tag_ids)
        self._screen(set().union(*tags.values()))
        return {(owner, scope): self.among(owner, scope, theirs) for (owner, scope), theirs in tags.items()}

    def _screen(self, tags: Iterable[int]) -> None:
        """Every save asks, and nearly always nobody hides any of them."""
        if new := dict.fromkeys((tag for tag in tags if tag not in self._hidden_by_anyone), False):
            hidden = select_rows(PostTag, "DISTINCT tag_id", "tag_id", new, hidden=True)
            self._hidden_by_anyone |= new | {tag: True for (tag,) in hidden}


def _secret_tags(owner: Any, scope: str, among: list[int]) -> list[int]:
    theirs = Post.objects.filter(pk=OuterRef("post"), owner=owner, scope=scope)
    links = PostTag.objects.using(database()).order_by()
    # With a plain `hidden=True`, SQLite would read all of a tag's links.
    hidden = links.filter(Exists(theirs), tag__in=among, hidden__in=[True]).values_list("tag", flat=True).distinct()
    shown = links.filter(hidden=False, chosen=True, post__owner=owner, post__scope=scope, post__public=True)
    return [tag for tag in hidden if not shown.filter(tag=tag).exists()]


def to_hide(draft: Draft, stored: Collection[Link], was_public: bool, secrets: set[int]) -> set[int]:
    """The tags that the draft hides, or else those that were hidden, and the secret ones that this save brings out.

    So the one way to show a secret tag is to stop hiding it on a post that has it.
    """
    were_hidden = {tag_id(spelling) for spelling, hidden, _ in stored if hidden}
    gets_shared = draft.public and not was_public
    were_there = {tag_id(spelling) for spelling, _, chosen in stored if chosen and not gets_shared}
    asked = were_hidden if draft.hidden is None else ids_of(draft.hidden)
    return (asked | (secrets.intersection(draft.tag_ids) - were_hidden - were_there)).intersection(draft.tag_ids)
