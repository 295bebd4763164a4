"""What the backlog remembers: its batches, the tags that it has proposed, and the posts to leave alone."""

from collections.abc import Iterable

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from tagsuggest import limits
from tagsuggest.engine.keys import tag_id
from tagsuggest.models.base import ScopeField, chunked, database, insert_rows
from tagsuggest.models.posts import Post


class Batch(models.Model):
    """One run that tagged posts without review. Applying, undoing and confirming it are each a pass over posts."""

    class State(models.TextChoices):
        APPLYING = "applying", _("Applying")
        APPLIED = "applied", _("Applied")
        UNDOING = "undoing", _("Undoing")
        UNDONE = "undone", _("Undone")
        CONFIRMING = "confirming", _("Confirming")
        CONFIRMED = "confirmed", _("Confirmed")

    OUTCOMES: dict[str, str] = {
        State.APPLYING: State.APPLIED,
        State.UNDOING: State.UNDONE,
        State.CONFIRMING: State.CONFIRMED,
    }

    scope = ScopeField()
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="tagsuggest_batches",
        help_text="Empty for a batch over all of a host's objects.",
    )
    threshold = models.FloatField()
    state = models.CharField(max_length=10, choices=State, default=State.APPLYING)
    cursor = models.BigIntegerField(default=0, help_text="The pass has yet to see the posts with lower ids.")
    total = models.PositiveIntegerField(default=0, help_text="Posts in this pass.")
    done = models.PositiveIntegerField(default=0)
    posts_tagged = models.PositiveIntegerField(default=0)
    tags_applied = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Batch {self.pk}"

    @property
    def is_unfinished(self) -> bool:
        return self.state in self.OUTCOMES


class Proposal(models.Model):
    """A tag that the backlog put on a post, or that a person turned down or removed. It is not proposed again."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="proposals")
    spelling = models.CharField(max_length=limits.TAG_LENGTH)
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="proposals")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.spelling


def remember_removals(removed: Iterable[tuple[int, str]]) -> None:
    """For each post id and tag, leave a proposal that belongs to no batch, and that no undoing can delete."""
    for chunk in chunked(removed):
        proposals = Proposal.objects.using(database())
        of_these = proposals.filter(post__in={post for post, _ in chunk}).values_list("pk", "post", "spelling")
        known = {(post, tag_id(spelling)): pk for pk, post, spelling in of_these}
        keys = {(post, tag_id(spelling)): (post, spelling) for post, spelling in chunk}
        proposals.filter(pk__in=[known[key] for key in keys.keys() & known.keys()]).update(batch=None)
        insert_rows(Proposal, ("post", "spelling"), [row for key, row in keys.items() if key not in known])


class Skip(models.Model):
    """A post that its owner passed over. Reviews and batches leave it out until the owner brings it back."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="skip")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Skip post {self.post_id}"
