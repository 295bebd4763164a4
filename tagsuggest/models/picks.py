from django.db import models

from tagsuggest.models.base import ScopeField


class DailyPicks(models.Model):
    """How many suggestions were shown and picked on one day. It names no user and no tag."""

    scope = ScopeField()
    day = models.DateField()
    shown = models.BigIntegerField(default=0)
    picked = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["scope", "day"], name="tagsuggest_one_day")]

    def __str__(self) -> str:
        return f"{self.picked} of {self.shown} on {self.day}"
