from django.db import models
from taggit.managers import TaggableManager


class Series(models.Model):
    name = models.CharField(max_length=100)

    def __str__(self):
        return self.name


class Article(models.Model):
    headline = models.CharField(max_length=200)
    body = models.TextField(blank=True)
    written = models.DateTimeField(auto_now_add=True)
    series = models.ForeignKey(Series, models.CASCADE, null=True, blank=True)
    tags = TaggableManager(blank=True)

    def __str__(self):
        return self.headline


class Review(Article):
    stars = models.IntegerField(default=3)


class Photo(models.Model):
    """Not registered, but in the same join table."""

    tags = TaggableManager()

    def __str__(self):
        return f"Photo {self.pk}"
