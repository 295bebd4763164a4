"""A person's verdict on one post."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from tagsuggest.engine.keys import tag_id
from tagsuggest.models import Post, Proposal, Skip
from tagsuggest.models.base import database
from tagsuggest.services.bookmarks import bookmarks_of
from tagsuggest.services.cleaning import clean_tags
from tagsuggest.services.posts import locked
from tagsuggest.services.retagging import Edit, write


def accept(post: Post, tags: Sequence[str], *, shown: Sequence[str]) -> None:
    """Add or confirm `tags`. The others of `shown` are turned down, and removed unless a person has chosen them."""
    tags, shown = clean_tags(tags), clean_tags(shown)
    turned_down = set(map(tag_id, shown)) - set(map(tag_id, tags))
    with transaction.atomic(using=database()):
        for current in locked([post.pk]):
            links = current.links.all()
            unwanted = [link.spelling for link in links if link.tag_id in turned_down and not link.chosen]
            if not tags and len(unwanted) == len(links):
                skip(current)  # or it would come straight back
            write([Edit(current, add=tags, remove=unwanted)])
            known = set(map(tag_id, current.proposals.values_list("spelling", flat=True)))
            verdicts = [tag for tag in shown if tag_id(tag) not in known]
            Proposal.objects.using(database()).bulk_create(Proposal(post=current, spelling=tag) for tag in verdicts)


def skip(post: Post) -> None:
    Skip.objects.using(database()).bulk_create([Skip(post=post)], ignore_conflicts=True)


def skipped(user: Any) -> QuerySet[Skip]:
    return Skip.objects.using(database()).filter(Exists(bookmarks_of(user).filter(pk=OuterRef("post"))))


def bring_back(user: Any) -> int:
    return skipped(user).delete()[0]
