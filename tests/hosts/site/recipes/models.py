"""taggit with tag and through models of its own, registered from models.py."""

import uuid

from django.conf import settings
from django.db import models
from taggit.managers import TaggableManager
from taggit.models import GenericUUIDTaggedItemBase, TagBase, TaggedItemBase

import tagsuggest


class Recipe(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=200)
    cook = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    shared = models.BooleanField(default=False)
    tags = TaggableManager(through="TaggedRecipe", blank=True)
    ingredients = TaggableManager(through="UsedIngredient", blank=True)

    def __str__(self):
        return self.name


tagsuggest.register(Recipe, tags="tags", title="name", owner="cook", public="shared")
tagsuggest.register(Recipe, tags="ingredients", title="name", owner="cook", scope="ingredients")


class TaggedRecipe(TaggedItemBase):
    content_object = models.ForeignKey(Recipe, models.CASCADE)


class Ingredient(TagBase):
    pass


class UsedIngredient(GenericUUIDTaggedItemBase):
    tag = models.ForeignKey(Ingredient, models.CASCADE, related_name="uses")
