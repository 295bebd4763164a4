from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from tagsuggest import limits
from tagsuggest.engine.keys import owner_id
from tagsuggest.models.base import ScopeField, database
from tagsuggest.models.changes import RULES, log_changes


class TagRule(models.Model):
    """A tag never to suggest, to one user or to anyone. With a replacement it is an alias."""

    scope = ScopeField()
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="tagsuggest_rules",
        help_text="Empty for a rule that holds for everyone.",
    )
    spelling = models.CharField("tag", max_length=limits.TAG_LENGTH)
    replacement = models.CharField(max_length=limits.TAG_LENGTH, blank=True, help_text="Suggested in its place.")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.spelling


@receiver([post_save, post_delete], sender=TagRule)
def _rule_changed(instance: TagRule, using: str, **kwargs: Any) -> None:
    if using == database():
        log_changes([(instance.scope, RULES, owner_id(instance.owner_id))])
