"""Published models. They live in the database, so web hosts and workers need to share nothing else."""

from django.db import models

from tagsuggest.models.base import ScopeField


class Part(models.Model):
    """One model's arrays, named by their checksum."""

    checksum = models.CharField(max_length=32, primary_key=True)
    format_version = models.PositiveSmallIntegerField()
    size = models.BigIntegerField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.checksum


class Chunk(models.Model):
    part = models.ForeignKey(Part, models.CASCADE, db_index=False, related_name="chunks")
    number = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["part", "number"], name="tagsuggest_one_chunk")]

    def __str__(self) -> str:
        return f"{self.part_id}/{self.number}"


class Snapshot(models.Model):
    """A version of a scope's models. The one with the highest number serves, and only that one has an index."""

    scope = ScopeField()
    number = models.PositiveIntegerField()
    parts = models.JSONField(default=dict, help_text="Each part's name and checksum.")
    info = models.JSONField(default=dict, help_text="What training recorded about the models.")
    changes = models.BigIntegerField(default=0, help_text="How many changes all indexes so far took out of the log.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "version"
        constraints = [models.UniqueConstraint(fields=["scope", "number"], name="tagsuggest_one_snapshot")]

    def __str__(self) -> str:
        return f"Version {self.number} of {self.scope}"
