"""Replacing one tag by another on a user's bookmarks, and putting it back."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from tagsuggest.engine.keys import tag_id
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Merge, MergedLink, Post, PostTag, Proposal
from tagsuggest.models.backlog import remember_removals
from tagsuggest.models.base import DEFAULT_SCOPE, chunked, database, insert_rows
from tagsuggest.services.cleanup.finding import links_of
from tagsuggest.services.drafts import Draft
from tagsuggest.services.posts import locked, save_drafts
from tagsuggest.services.retagging import with_links
from tagsuggest.services.rules import follow_merges, required_tag, rules_of
from tagsuggest.services.secrecy import Secrets

_RECORDED = ("merge", "post", "spelling", "position", "hidden", "chosen", "had_target", "confirmed_target")


def merges_of(user: Any) -> QuerySet[Merge]:
    return Merge.objects.using(database()).filter(owner=user.pk).order_by("-pk")


def merge(user: Any, tag: str, target: str) -> Merge:
    """Put `target` in the place of `tag` on the user's bookmarks, and in their suggestions. `target` may be new."""
    tag, target = required_tag(tag), required_tag(target, "target")
    if tag_id(tag) == tag_id(target):
        raise InvalidInput(_("These are already one tag. Choose two different ones."), "target")
    with transaction.atomic(using=database()):
        done = merges_of(user).create(owner_id=user.pk, spelling=tag, target=target)
        secrets = Secrets()
        secret = secrets.among(user.pk, DEFAULT_SCOPE, _tags_of(done))
        done.was_secret, done.hides = tag_id(tag) in secret, tag_id(target) in secret
        _give_alias(user, done)
        for ids in chunked(list(links_of(user).filter(tag=tag_id(tag)).values_list("post", flat=True))):
            posts = [post for post in locked(ids) if _link(post, tag)]
            insert_rows(MergedLink, _RECORDED, [_record(done, post) for post in posts])
            save_drafts([_merged(post, done) for post in posts], by_a_person=False, secrets=secrets)
            done.post_count += len(posts)
        if not done.post_count:
            raise InvalidInput(_("None of your bookmarks has the tag “%(tag)s”.") % {"tag": tag}, "tag")
        done.save(using=database())
        follow_merges(user)
    return done


def undo(user: Any, done: Merge) -> int:
    """Put the old tag back wherever its replacement still stands, drop the alias, and say on how many bookmarks."""
    restored, secrets = 0, Secrets()
    with transaction.atomic(using=database()):
        if not merges_of(user).select_for_update().filter(pk=done.pk).first():
            return restored
        _refuse_if_built_upon(user, done)
        for records in chunked(list(done.links.all())):
            by_post = {record.post_id: record for record in records}
            posts = [post for post in locked(by_post) if _link(post, done.target)]
            drafts = [_restored(post, done, by_post[post.pk]) for post in posts]
            save_drafts(drafts, by_a_person=False, secrets=secrets)
            restored += len(posts)
        # Whoever removed the replacement, or turned it down, does not want the old tag from the backlog either.
        refused = Proposal.objects.using(database()).filter(post__merged_links__merge=done, batch=None)
        pairs = refused.values_list("post", "spelling")
        remember_removals([(post, done.spelling) for post, tag in pairs if tag_id(tag) == tag_id(done.target)])
        rules_of(user).filter(merge=done.pk).delete()
        _restore_aliases(user, done)
        merges_of(user).filter(pk=done.pk).delete()
        follow_merges(user)
    return restored


def _give_alias(user: Any, done: Merge) -> None:
    # An earlier alias of the target would lead away from it, or round in a circle.
    earlier = rules_of(user).filter(scope=DEFAULT_SCOPE).exclude(replacement="")
    for rule in earlier:
        if tag_id(rule.spelling) in _tags_of(done):
            merges_of(user).filter(alias=rule).update(superseded_by=done)
            rule.delete()
    done.alias = earlier.create(owner_id=user.pk, spelling=done.spelling, replacement=done.target)


def _restore_aliases(user: Any, undone: Merge) -> None:
    """Those that this merge took away, unless a later one would have done so too."""
    later = list(merges_of(user).filter(pk__gt=undone.pk).reverse())
    for earlier in merges_of(user).filter(superseded_by=undone):
        earlier.superseded_by = next((other for other in later if tag_id(earlier.spelling) in _tags_of(other)), None)
        if not earlier.superseded_by:
            rule = {"owner_id": user.pk, "spelling": earlier.spelling, "replacement": earlier.target}
            earlier.alias = rules_of(user).create(**rule)
        earlier.save(using=database())


def _tags_of(done: Merge) -> set[int]:
    return {tag_id(done.spelling), tag_id(done.target)}


def _link(post: Post, tag: str) -> PostTag | None:
    return next((link for link in post.links.all() if link.tag_id == tag_id(tag)), None)


def _record(done: Merge, post: Post) -> tuple[Any, ...]:
    (old,) = (link for link in post.links.all() if link.tag_id == tag_id(done.spelling))
    target = _link(post, done.target)
    confirms = bool(target and old.chosen and not target.chosen)
    return done.pk, post.pk, old.spelling, old.position, old.hidden, old.chosen, bool(target), confirms


def _merged(post: Post, done: Merge) -> Draft:
    links, target = [], _link(post, done.target)
    for link in post.links.all():
        if link.tag_id != tag_id(done.spelling):
            links.append(link)
        elif target is None:
            links.append(PostTag(spelling=done.target, hidden=link.hidden, chosen=link.chosen))
        elif link.chosen and not target.chosen:
            target.chosen, target.hidden = True, target.hidden or link.hidden
    return with_links(post, links)


def _restored(post: Post, done: Merge, record: MergedLink) -> Draft:
    target = _link(post, done.target)
    links = [link for link in post.links.all() if record.had_target or link is not target]
    if not _link(post, record.spelling):
        # Confirming the replacement has confirmed what it stood for.
        replacement = None if record.had_target else target
        chosen = record.chosen or bool(replacement and replacement.chosen)
        hidden = record.hidden or bool(replacement and replacement.hidden and not done.hides)
        hidden |= done.was_secret and post.public and chosen
        links.insert(record.position, PostTag(spelling=record.spelling, hidden=hidden, chosen=chosen))
    if target and record.confirmed_target:
        target.chosen = False
        target.hidden &= done.hides or not record.hidden  # unless it was hidden only for the old tag's sake
    return with_links(post, links)


def _refuse_if_built_upon(user: Any, done: Merge) -> None:
    """A later merge of either tag, on any of the same bookmarks, must be undone first."""
    overlapping = merges_of(user).filter(pk__gt=done.pk, links__post__merged_links__merge=done)
    for tag, target in overlapping.values_list("spelling", "target").distinct():
        if {tag_id(tag), tag_id(target)} & _tags_of(done):
            message = _("First undo the later merge of “%(tag)s” into “%(target)s”, which changed the same bookmarks.")
            raise InvalidInput(message % {"tag": tag, "target": target}, "merge")
