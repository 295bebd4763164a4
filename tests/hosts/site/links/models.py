from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models


class Profile(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="profile")
    sharing = models.BooleanField(default=False)

    def __str__(self):
        return str(self.user)


class Label(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    name = models.CharField(max_length=64, validators=[RegexValidator(r"^\S+$", "A label has no spaces.")])

    def __str__(self):
        return self.name


class Link(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    url = models.CharField(max_length=2000)
    title = models.CharField(max_length=200)
    shared = models.BooleanField(default=False)
    labels = models.ManyToManyField(Label)

    def __str__(self):
        return self.title
