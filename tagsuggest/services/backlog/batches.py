"""Tagging many posts without review, and undoing or confirming that. Each step commits with the batch's progress."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, QuerySet

from tagsuggest.engine.keys import tag_id
from tagsuggest.errors import InvalidInput
from tagsuggest.models import Batch, MergedLink, Post, Proposal
from tagsuggest.models.base import DEFAULT_SCOPE, chunked, database, insert_rows
from tagsuggest.services.backlog.proposing import STEP, THRESHOLD, clean_threshold, propose, untagged
from tagsuggest.services.cleaning import clean_scope
from tagsuggest.services.posts import locked
from tagsuggest.services.retagging import Edit, write, write_guesses
from tagsuggest.services.secrecy import Secrets

State = Batch.State
Refusals = dict[Post, str]


def batches_of(owner: Any, scope: str = DEFAULT_SCOPE) -> QuerySet[Batch]:
    """`owner` is a user's primary key, or None for the batches over all of a host's objects."""
    return Batch.objects.using(database()).filter(owner=owner, scope=scope).order_by("-pk")


def plan(owner: Any, scope: str = DEFAULT_SCOPE, threshold: float | None = None) -> Batch:
    """The batch that was stopped midway, unless another threshold is asked for. Otherwise a new one, not yet saved."""
    stopped = batches_of(owner, clean_scope(scope)).filter(state=State.APPLYING).first()
    if stopped and threshold in (None, stopped.threshold):
        return stopped
    threshold = clean_threshold(THRESHOLD if threshold is None else threshold)
    batch = Batch(owner_id=owner, scope=scope, threshold=threshold)
    _rewind(batch)
    return batch


def start(batch: Batch) -> None:
    """Save a planned batch. One that it replaces keeps what it has applied."""
    if batch.pk is None:
        with transaction.atomic(using=database()):
            batches_of(batch.owner_id, batch.scope).filter(state=State.APPLYING).update(state=State.APPLIED)
            batch.save(using=database())


def start_undoing(batch: Batch) -> None:
    _turn(batch, State.UNDOING, unless=State.CONFIRMED)


def start_confirming(batch: Batch) -> None:
    _turn(batch, State.CONFIRMING, unless=State.UNDONE)


def remaining(batch: Batch) -> list[int]:
    """The ids of the posts that the pass has yet to see, in its order."""
    posts = _posts(batch).filter(pk__lt=batch.cursor).order_by("-pk")
    return list(posts.values_list("pk", flat=True))


def work(batch: Batch) -> Iterator[Refusals]:
    """Carry on with the batch's pass, pausing after each step. It ends early if another process takes over."""
    if not batch.is_unfinished:
        return
    is_applying = batch.state == State.APPLYING
    for ids in chunked(remaining(batch), STEP):
        # Proposing is the slow part, and holds no lock.
        step = partial(_apply, batch, _proposed(batch, ids)) if is_applying else partial(_settle, batch, ids)
        with transaction.atomic(using=database()):
            claimed = _advance(batch, cursor=ids[-1], done=min(batch.done + len(ids), batch.total))
            refusals = step() if claimed else {}
        if not claimed:
            return
        yield refusals
    _advance(batch, state=Batch.OUTCOMES[batch.state], done=batch.total)


def tagged_by(batch: Batch) -> QuerySet[Post]:
    return Post.objects.using(database()).filter(pk__in=Proposal.objects.filter(batch=batch).values("post"))


def _posts(batch: Batch) -> QuerySet[Post]:
    if batch.state != State.APPLYING:
        return tagged_by(batch)
    posts = Post.objects.using(database()).filter(scope=batch.scope)
    return untagged(posts.exclude(object_id="") if batch.owner_id is None else posts.filter(owner=batch.owner_id))


def _rewind(batch: Batch) -> None:
    found = _posts(batch).aggregate(total=Count("pk"), last=Max("pk"))
    batch.total, batch.done, batch.cursor = found["total"], 0, (found["last"] or 0) + 1


def _turn(batch: Batch, state: str, *, unless: str) -> None:
    with transaction.atomic(using=database()):
        stored = Batch.objects.using(database()).select_for_update()
        batch.refresh_from_db(from_queryset=stored)
        if batch.state == unless:
            raise InvalidInput(f"{batch} is already {unless}.", "batch")
        if batch.state != state:
            batch.state = state
            _rewind(batch)
            batch.save(using=database())


def _advance(batch: Batch, **values: Any) -> bool:
    """Change the batch, unless another process has done so first."""
    as_known = Batch.objects.using(database()).filter(pk=batch.pk, state=batch.state, cursor=batch.cursor)
    changed = as_known.update(**values)
    batch.refresh_from_db(using=database())
    return changed > 0


def _proposed(batch: Batch, ids: list[int]) -> dict[int, list[str]]:
    return {post.pk: [one.tag for one in found] for post, found in propose(ids, batch.threshold) if found}


def _apply(batch: Batch, proposed: dict[int, list[str]]) -> Refusals:
    secrets = Secrets().among(batch.owner_id, batch.scope, {tag_id(tag) for tags in proposed.values() for tag in tags})
    written, refusals = write_guesses(proposed, secrets)
    rows = [(pk, tag, batch.pk) for pk in written for tag in proposed[pk]]
    insert_rows(Proposal, ("post", "spelling", "batch"), rows)
    _advance(batch, posts_tagged=batch.posts_tagged + len(written), tags_applied=batch.tags_applied + len(rows))
    return refusals


def _settle(batch: Batch, ids: list[int]) -> Refusals:
    """Confirm or remove the batch's tags that are still unconfirmed. What a person has touched stays as it is."""
    proposals = Proposal.objects.using(database())
    applied = defaultdict(list)
    for proposal in proposals.filter(batch=batch, post__in=ids):
        applied[proposal.post_id].append(proposal)
    merged = defaultdict(list)
    links = MergedLink.objects.using(database()).filter(post__in=ids).order_by("merge")
    for pk, *spellings in links.values_list("post", "spelling", "merge__target"):
        merged[pk].append(tuple(map(tag_id, spellings)))
    untouched: dict[Post, dict[int, str]] = defaultdict(dict)
    for post in locked(applied):
        marked = {link.tag_id: link.spelling for link in post.links.all() if not link.chosen}
        for proposal in applied[post.pk]:
            tag = renamed = tag_id(proposal.spelling)
            for old, new in merged[post.pk]:
                renamed = new if renamed == old else renamed
            if spelling := marked.get(tag) or marked.get(renamed):
                untouched[post][proposal.pk] = spelling
    if batch.state == State.CONFIRMING:
        return write([Edit(post, add=list(tags.values())) for post, tags in untouched.items()])
    refusals = write([Edit(post, remove=list(tags.values())) for post, tags in untouched.items()])
    # An undone tag may be proposed again, though the write has just recorded it as removed.
    undone = {post.pk: tags for post, tags in untouched.items() if post not in refusals}
    stored = proposals.filter(post__in=undone).values_list("pk", "post", "spelling")
    for chunk in chunked([pk for pk, post, tag in stored if pk in undone[post] or tag in undone[post].values()]):
        proposals.filter(pk__in=chunk).delete()
    return refusals
