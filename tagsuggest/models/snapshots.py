"""Published models. They live in the database, so web hosts and workers need to share nothing else."""

from typing import Any

from django.db import models
from django.db.models.signals import pre_save
from django.dispatch import receiver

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

    @property
    def trained_parts(self) -> dict[str, str]:
        """Its parts other than the index."""
        return {name: checksum for name, checksum in self.parts.items() if not name.startswith("index-")}


@receiver(pre_save, sender=Snapshot)
def _loaded_from_a_dump(instance: Snapshot, raw: bool, **kwargs: Any) -> None:
    # Users can get new ids on the way, and the index would keep their posts under the old ones, deleted or not.
    if raw:
        instance.parts = instance.trained_parts
