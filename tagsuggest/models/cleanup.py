"""What a user decided about their duplicate tags, and what it takes to undo a merge."""

from django.conf import settings
from django.db import models

from tagsuggest import limits
from tagsuggest.models.posts import Post
from tagsuggest.models.rules import TagRule


class Merge(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tagsuggest_merges")
    spelling = models.CharField(max_length=limits.TAG_LENGTH)
    target = models.CharField(max_length=limits.TAG_LENGTH)
    alias = models.OneToOneField(TagRule, models.SET_NULL, null=True, related_name="merge")
    superseded_by = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", help_text="The later merge that took its alias away."
    )
    hides = models.BooleanField(default=False, help_text="The target was a secret, so the merge added it hidden.")
    was_secret = models.BooleanField(default=False, help_text="The old tag was a secret, so an undo shows it nowhere.")
    post_count = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.spelling} into {self.target}"


class MergedLink(models.Model):
    """The old tag as it stood on one post."""

    merge = models.ForeignKey(Merge, models.CASCADE, related_name="links")
    post = models.ForeignKey(Post, models.CASCADE, related_name="merged_links")
    spelling = models.CharField(max_length=limits.TAG_LENGTH)
    position = models.PositiveSmallIntegerField()
    hidden = models.BooleanField()
    chosen = models.BooleanField()
    had_target = models.BooleanField(help_text="The post had both tags, so undoing leaves the target on it.")
    confirmed_target = models.BooleanField(default=False, help_text="The target was unconfirmed until the merge.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.spelling


class DistinctPair(models.Model):
    """Two tags that look alike, and that the user wants to keep apart."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tagsuggest_distinct_pairs")
    lower_tag = models.BigIntegerField()
    higher_tag = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["owner", "lower_tag", "higher_tag"], name="tagsuggest_one_pair")]

    def __str__(self) -> str:
        return f"{self.lower_tag} and {self.higher_tag}"
