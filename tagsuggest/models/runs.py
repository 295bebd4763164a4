"""Training runs and their stages. Workers agree on who does what through these rows alone."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from tagsuggest.models.base import PrimaryQuerySet, ScopeField


class State(models.TextChoices):
    WANTED = "wanted"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Work(models.Model):
    state = models.CharField(max_length=10, choices=State, default=State.WANTED)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        abstract = True

    @property
    def duration(self) -> timedelta | None:
        return (self.finished or timezone.now()) - self.started if self.started else None


class Run(Work):
    scope = ScopeField()
    is_open = models.BooleanField(null=True, default=True, help_text="Null once it has ended, never false.")
    index_only = models.BooleanField(default=False)
    options = models.JSONField(default=dict)
    reason = models.CharField(max_length=200)
    requested = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ("view",)
        permissions = [("retrain", "Can retrain and restore models")]
        # Nulls never clash, so a scope has one wanted and one running run at most, also without partial indexes.
        constraints = [models.UniqueConstraint(fields=["scope", "state", "is_open"], name="tagsuggest_one_open_run")]

    def __str__(self) -> str:
        return f"Run {self.pk} of {self.scope}"

    @property
    def progress(self) -> float:
        """From 0 to 1. Prefetch `stages`."""
        shares = [stage.progress for stage in self.stages.all()]
        return sum(shares) / len(shares) if shares else 0


class Stage(Work):
    run = models.ForeignKey(Run, models.CASCADE, db_index=False, related_name="stages")
    name = models.CharField(max_length=50)
    phase = models.PositiveSmallIntegerField(help_text="A stage starts when those of every earlier phase are done.")
    progress = models.FloatField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0, help_text="Only the latest attempt may write.")
    machine = models.CharField(max_length=255, blank=True)
    process = models.PositiveIntegerField(default=0)
    lease_until = models.FloatField(default=0, help_text="In Unix seconds, which no time zone can shift.")
    reused = models.BooleanField(default=False, help_text="Nothing had changed, so the serving result stands.")
    part = models.CharField(max_length=32, blank=True)
    info = models.JSONField(default=dict)
    note = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        ordering = ["phase", "pk"]
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="tagsuggest_one_stage")]

    def __str__(self) -> str:
        return self.name
