from django.conf import settings
from django.db import models

from tagsuggest.models.base import ScopeField


class Vector(models.Model):
    """The encoder's vector for one of the owner's posts or tags. Runs write these, and remove unneeded ones."""

    scope = ScopeField()
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    key = models.BigIntegerField(help_text="A post's source, or a tag's id.")
    is_tag = models.BooleanField()
    encoder = models.CharField(max_length=32, help_text="The checksum of the encoder's files.")
    text_hash = models.BigIntegerField()
    data = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Vector {self.key}"
