from django.db import models

from tagsuggest.models.base import ScopeField
from tagsuggest.models.posts import Tag


class TagNeighbour(models.Model):
    """One of a tag's strongest companions in public posts, as of the last retraining. `related_tags` reads it."""

    scope = ScopeField()
    # A run may finish after a tag has gone. Readers check that both tags are still in use.
    tag = models.ForeignKey(Tag, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="neighbours")
    neighbour = models.ForeignKey(Tag, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    resources = models.PositiveIntegerField(help_text="How many resources have both tags.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["scope", "tag", "neighbour"], name="tagsuggest_one_neighbour")]

    def __str__(self) -> str:
        return f"{self.tag_id} with {self.neighbour_id}"
